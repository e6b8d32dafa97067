import { Alert, Button, Checkbox, Group, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Eraser } from "lucide-react";
import { useState } from "react";
import { api } from "~/api/client";
import { useFormat } from "~/i18n/format";
import { useAction, useConfirm } from "~/ui/actions";
import { Panel } from "~/ui/Panel";
import { latestErasure } from "./erasures";
import { useMessages } from "./messages";

const PARTS = ["memories", "chats"] as const;

export function Erase() {
  const t = useMessages().erase;
  const format = useFormat();
  const confirm = useConfirm();
  const { data: latest } = useQuery(latestErasure);
  const [chosen, setChosen] = useState<string[]>([]);
  const order = { memories: chosen.includes("memories"), chats: chosen.includes("chats") };
  const erase = useAction(() => api.POST("/api/v1/erasures", { body: order }).then(() => setChosen([])));
  const scope = order.memories && order.chats ? "both" : order.chats ? "chats" : "memories";
  const askToErase = () => confirm({ action: t.confirm, consequence: t.consequences[scope], onConfirm: erase.mutate });
  return (
    <Panel title={t.title} description={t.description}>
      <Stack>
        <Checkbox.Group value={chosen} onChange={setChosen}>
          <Stack gap="sm">
            {PARTS.map((part) => (
              <Checkbox key={part} value={part} {...t.parts[part]} />
            ))}
          </Stack>
        </Checkbox.Group>
        <Group>
          <Button color="red" variant="light" disabled={!chosen.length} loading={erase.isPending} onClick={askToErase}>
            {t.action}
          </Button>
        </Group>
        {latest && (
          <Alert color="gray" icon={<Eraser />} p="sm" role="note" title={t.latest(format.moment(latest.requested_at))}>
            {latest.summary}
          </Alert>
        )}
      </Stack>
    </Panel>
  );
}
