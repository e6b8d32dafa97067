import { Text } from "@mantine/core";
import { useFormat } from "~/i18n/format";
import { Panel } from "~/ui/Panel";
import { DataTable } from "~/views/DataTable";
import { useMessages } from "./messages";
import type { Approval } from "./queries";

const COLUMNS = [
  ["spend", "money"],
  ["conversions", "count"],
  ["cpa", "money"],
  ["roas", "ratio"],
] as const;

export function Evidence({ approval: { evidence } }: { approval: Approval }) {
  const t = useMessages();
  const format = useFormat();
  if (!evidence) return null;
  const columns = [
    { key: "name", label: t.figures.campaign, format: "text" as const },
    ...COLUMNS.map(([key, style]) => ({ key, label: t.figures[key], format: style })),
  ];
  return (
    <Panel title={t.evidence} description={format.period(evidence)} flush>
      {evidence.campaigns.length ? (
        <DataTable table={{ title: t.evidence, columns, rows: evidence.campaigns, currency: null }} />
      ) : (
        <Text size="sm" c="dimmed" p="md">
          {t.noEvidence}
        </Text>
      )}
    </Panel>
  );
}
