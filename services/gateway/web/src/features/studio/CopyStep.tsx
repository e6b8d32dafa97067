import { Badge, Grid, Group, Radio, Stack, Table, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { Notes } from "~/features/performance/Notes";
import { useCommonMessages } from "~/i18n/common";
import { useFormat } from "~/i18n/format";
import { Panel } from "~/ui/Panel";
import { SimulatedBadge } from "~/ui/SimulatedBadge";
import { CopyFields, type Wording } from "./CopyFields";
import { useMessages } from "./messages";
import { Choice } from "./parts";
import type { Brief, Copy } from "./queries";

const sameCopy = (one: Copy, other: Copy) =>
  one.headline === other.headline && one.subline === other.subline && one.body === other.body;

type Props = { brief: Brief; wording: Wording; onChange: (wording: Wording) => void };

export function CopyStep({ brief, wording, onChange }: Props) {
  const t = useMessages();
  function choose(position: string) {
    const variant = brief.variants[Number(position)];
    if (!variant) return;
    const { flags: _flags, ...copy } = variant;
    onChange({ ...wording, ...copy });
  }
  return (
    <Stack>
      {brief.best_creatives.length > 0 && <BestCreatives brief={brief} />}
      <Grid gutter="lg">
        <Grid.Col span={{ base: 12, sm: 5 }}>
          <Radio.Group
            label={t.writtenBy[brief.written_by ?? "inputs"]}
            value={String(brief.variants.findIndex((variant) => sameCopy(variant, wording)))}
            onChange={choose}
          >
            <Stack gap="xs" mt={4}>
              {brief.variants.map((variant, position) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: variants have no id, and never change
                <Choice key={position} value={String(position)}>
                  <Text fw={600}>{variant.headline}</Text>
                  <Text size="sm">{variant.subline}</Text>
                  <Text size="xs" c="dimmed" lineClamp={2}>
                    {variant.body}
                  </Text>
                  {variant.flags.length > 0 && (
                    <Group gap={4} mt={6}>
                      {[...new Set(variant.flags.map((flag) => flag.term || t.flagKinds[flag.kind]))].map((name) => (
                        <Badge key={name} color="orange" leftSection={<TriangleAlert />}>
                          {name}
                        </Badge>
                      ))}
                    </Group>
                  )}
                </Choice>
              ))}
            </Stack>
          </Radio.Group>
        </Grid.Col>
        <Grid.Col span={{ base: 12, sm: 7 }}>
          <CopyFields value={wording} onChange={onChange} platform={brief.platform} currency={brief.currency} />
        </Grid.Col>
      </Grid>
      <Notes notes={brief.notes} />
    </Stack>
  );
}

function BestCreatives({ brief }: { brief: Brief }) {
  const t = useMessages();
  const { metrics } = useCommonMessages();
  const format = useFormat();
  const { start_date, end_date } = brief;
  const period = start_date && end_date ? format.period({ start_date, end_date }) : "";
  return (
    <Panel
      title={t.best(brief.ad_group_name ?? "")}
      description={t.rankedBy(metrics[brief.ranked_by ?? "ctr"], period)}
      aside={brief.simulated && <SimulatedBadge />}
      flush
    >
      <Table.ScrollContainer minWidth={520} type="native">
        <Table fz="sm">
          <Table.Thead>
            <Table.Tr>
              <Table.Th>{t.fields.headline}</Table.Th>
              {[metrics.impressions, metrics.ctr, metrics.cpa].map((name) => (
                <Table.Th key={name} ta="right">
                  {name}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {brief.best_creatives.map((past) => (
              <Table.Tr key={past.id}>
                <Table.Td miw={130}>{past.headline || past.id}</Table.Td>
                <Table.Td ta="right" className="figures">
                  {format.value(past.impressions, "count")}
                </Table.Td>
                <Table.Td ta="right" className="figures">
                  {format.value(past.ctr, "percent")}
                </Table.Td>
                <Table.Td ta="right" className="figures">
                  {format.value(past.cpa, "money", past.currency)}
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Panel>
  );
}
