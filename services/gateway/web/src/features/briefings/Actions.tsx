import { Button } from "@mantine/core";
import { Printer, Send } from "lucide-react";
import { api, body, type Schemas } from "~/api/client";
import { useHasRole } from "~/session/context";
import { announce, useAction } from "~/ui/actions";
import { DownloadButton } from "~/ui/DownloadButton";
import { saveFile } from "~/ui/saveFile";
import { useMessages } from "./messages";

export function Actions({ briefing }: { briefing: Schemas["Briefing"] }) {
  const t = useMessages();
  const maySend = useHasRole("operator");
  const params = { path: { briefing_id: briefing.id } };
  // A plain link could not name this tab's workspace.
  const download = async () => {
    const reply = await api.GET("/api/v1/briefings/{briefing_id}/xlsx", { params, parseAs: "blob" });
    const name = reply.response.headers.get("Content-Disposition")?.split("UTF-8''")[1] ?? "";
    saveFile(body(reply), decodeURIComponent(name));
  };
  const send = useAction(async () => {
    await api.POST("/api/v1/briefings/{briefing_id}/send", { params });
    announce(t.sentNow);
  });
  return (
    <>
      <DownloadButton download={download}>{t.excel}</DownloadButton>
      <Button variant="default" leftSection={<Printer />} onClick={() => window.print()}>
        {t.print}
      </Button>
      {maySend && (
        <Button leftSection={<Send />} loading={send.isPending} onClick={() => send.mutate()}>
          {t.send}
        </Button>
      )}
    </>
  );
}
