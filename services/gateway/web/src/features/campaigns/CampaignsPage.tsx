import { Anchor, Button, Group, Table, Text } from "@mantine/core";
import { Megaphone, Plug } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "~/api/client";
import { ImportButton } from "~/features/imports/ImportButton";
import { METRIC_FORMATS, type Metric } from "~/features/performance/metrics";
import { usePerformance, useRecentPeriod } from "~/features/performance/queries";
import { useCommonMessages } from "~/i18n/common";
import { useFormat } from "~/i18n/format";
import { useHasRole, useWorkspace } from "~/session/context";
import { Empty } from "~/ui/Empty";
import { ErrorAlert } from "~/ui/errors";
import { LoadedList } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Panel } from "~/ui/Panel";
import { SimulatedBadge } from "~/ui/SimulatedBadge";
import { CampaignStatus } from "./CampaignStatus";
import classes from "./campaigns.module.css";
import { useMessages } from "./messages";
import { ProposeCampaign } from "./proposals";
import { type Campaign, useAccountName, useCampaigns } from "./queries";
import { useSelectedCampaign } from "./selection";

const METRICS: Metric[] = ["spend", "conversions", "cpa", "roas"];

export default function CampaignsPage() {
  const t = useMessages();
  const common = useCommonMessages();
  const format = useFormat();
  const isOwner = useHasRole("owner");
  const recent = useRecentPeriod(null);
  const figures = usePerformance(recent.data?.period, { campaignId: null }, "campaign");
  const figuresError = recent.error ?? figures.error;
  const byCampaign = new Map(figures.data?.rows.map((row) => [row.campaign_id, row]));
  const empty = (
    <Empty icon={Megaphone} {...t.empty}>
      <Group gap="xs" justify="center">
        {isOwner && (
          <Button component={Link} to="/accounts" variant="default" leftSection={<Plug />}>
            {t.connect}
          </Button>
        )}
        <ImportButton variant="default" />
      </Group>
    </Empty>
  );
  return (
    <Page
      title={t.title}
      description={recent.data && t.figuresFor(format.period(recent.data.period))}
      badges={useWorkspace().demo && <SimulatedBadge />}
      actions={<ProposeCampaign />}
    >
      {figuresError && <ErrorAlert error={figuresError} onRetry={recent.error ? recent.refetch : figures.refetch} />}
      <Panel flush>
        <LoadedList pages={useCampaigns()} empty={empty}>
          {(campaigns) => (
            <Table aria-label={t.title} className={classes.table} verticalSpacing="sm" highlightOnHover>
              <Table.Thead>
                <Table.Tr>
                  <Table.Th>{t.campaign}</Table.Th>
                  <Table.Th>{t.dailyBudget}</Table.Th>
                  {METRICS.map((metric) => (
                    <Table.Th key={metric}>{common.metrics[metric]}</Table.Th>
                  ))}
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody>
                {campaigns.map((campaign) => (
                  <CampaignRow key={campaign.id} campaign={campaign} figures={byCampaign.get(campaign.id)} />
                ))}
              </Table.Tbody>
            </Table>
          )}
        </LoadedList>
      </Panel>
    </Page>
  );
}

function CampaignRow({ campaign, figures }: { campaign: Campaign; figures?: Schemas["GroupFigures"] }) {
  const t = useMessages();
  const common = useCommonMessages();
  const format = useFormat();
  const account = useAccountName(campaign);
  const selected = useSelectedCampaign().campaignId === campaign.id;
  return (
    <Table.Tr aria-current={selected || undefined}>
      <Table.Td>
        <Group gap="xs" wrap="nowrap">
          <Text size="xs" c="dimmed" miw={20} flex="none">
            {campaign.id}
          </Text>
          <div>
            <Anchor component={Link} to={`/campaigns/${campaign.id}`} size="sm" fw={600} c="inherit">
              {campaign.name}
            </Anchor>
            {account && (
              <Text size="xs" c="dimmed">
                {account}
              </Text>
            )}
          </div>
          <CampaignStatus campaign={campaign} />
        </Group>
      </Table.Td>
      <Table.Td data-label={t.dailyBudget}>{format.value(campaign.daily_budget, "money", campaign.currency)}</Table.Td>
      {METRICS.map((metric) => (
        <Table.Td key={metric} data-label={common.metrics[metric]}>
          {format.value(figures?.[metric], METRIC_FORMATS[metric], figures?.currency)}
        </Table.Td>
      ))}
    </Table.Tr>
  );
}
