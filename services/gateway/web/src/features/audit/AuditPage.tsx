import { Alert, Button, Code, Group, Select, Switch } from "@mantine/core";
import { ShieldAlert, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "~/api/client";
import { useAllCampaigns } from "~/features/campaigns/useAllCampaigns";
import { useAction } from "~/ui/actions";
import { DownloadButton } from "~/ui/DownloadButton";
import { Page } from "~/ui/Page";
import { Panel } from "~/ui/Panel";
import { saveFile } from "~/ui/saveFile";
import { AuditTrail } from "./AuditTrail";
import { useMessages } from "./messages";

export default function AuditPage() {
  const t = useMessages();
  const { options } = useAllCampaigns();
  const [campaignId, setCampaignId] = useState<string | null>(null);
  const [onlyChanges, setOnlyChanges] = useState(false);
  const verify = useAction(() => api.GET("/api/v1/audit/verification").then(body));
  const download = async () =>
    saveFile(await api.GET("/api/v1/audit/export", { parseAs: "blob" }).then(body), "audit.jsonl");
  const actions = (
    <>
      <Button
        variant="default"
        leftSection={<ShieldCheck />}
        loading={verify.isPending}
        onClick={() => verify.mutate()}
      >
        {t.verify}
      </Button>
      <DownloadButton download={download}>{t.export}</DownloadButton>
    </>
  );
  return (
    <Page title={t.title} description={t.description} actions={actions} narrow>
      {verify.data && <Verdict verdict={verify.data} />}
      <Group>
        <Select
          aria-label={t.campaign}
          placeholder={t.allCampaigns}
          data={options}
          value={campaignId}
          onChange={setCampaignId}
          w={{ base: "100%", xs: 280 }}
          limit={100}
          searchable
          clearable
        />
        <Switch
          label={t.onlyChanges}
          checked={onlyChanges || campaignId !== null}
          disabled={campaignId !== null}
          onChange={(event) => setOnlyChanges(event.currentTarget.checked)}
        />
      </Group>
      <Panel>
        <AuditTrail filter={{ campaign_id: campaignId ?? undefined, only_changes: onlyChanges }} />
      </Panel>
    </Page>
  );
}

function Verdict({ verdict: { sound, entries, head } }: { verdict: Schemas["AuditVerdict"] }) {
  const t = useMessages();
  if (!sound) return <Alert color="red" icon={<ShieldAlert />} title={t.broken(entries + 1)} />;
  return (
    <Alert color="teal" icon={<ShieldCheck />} title={t.sound(entries)}>
      {t.keepHead} <Code style={{ overflowWrap: "anywhere" }}>{head}</Code>
    </Alert>
  );
}
