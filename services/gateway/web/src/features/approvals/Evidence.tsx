import { Table, Text } from "@mantine/core";
import { useFormat } from "~/i18n/format";
import { Panel } from "~/ui/Panel";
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
  return (
    <Panel title={t.evidence} description={format.period(evidence)} flush>
      {evidence.campaigns.length ? (
        <Table.ScrollContainer minWidth={480} maxHeight={320} type="native" tabIndex={0}>
          <Table horizontalSpacing="md">
            <Table.Thead>
              <Table.Tr>
                <Table.Th>{t.figures.campaign}</Table.Th>
                {COLUMNS.map(([name]) => (
                  <Table.Th key={name} ta="right">
                    {t.figures[name]}
                  </Table.Th>
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {evidence.campaigns.map((row) => (
                <Table.Tr key={row.campaign_id}>
                  <Table.Td miw={130}>{row.name}</Table.Td>
                  {COLUMNS.map(([name, kind]) => (
                    <Table.Td key={name} ta="right" className="figures">
                      {format.value(row[name], kind, row.currency)}
                    </Table.Td>
                  ))}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      ) : (
        <Text size="sm" c="dimmed" p="md">
          {t.noEvidence}
        </Text>
      )}
    </Panel>
  );
}
