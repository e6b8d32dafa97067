import { Anchor, Button, Group, NativeSelect, Select, Text } from "@mantine/core";
import { Contact, SearchX } from "lucide-react";
import { Link, useSearchParams } from "react-router";
import { api, body } from "~/api/client";
import { usePages } from "~/api/usePages";
import { useAllCampaigns } from "~/features/campaigns/useAllCampaigns";
import { useFormat } from "~/i18n/format";
import { useLanguage } from "~/i18n/language";
import { useHasRole, useWorkspace } from "~/session/context";
import { DownloadButton } from "~/ui/DownloadButton";
import { Empty } from "~/ui/Empty";
import { LoadedList } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Panel, Row } from "~/ui/Panel";
import { SimulatedBadge } from "~/ui/SimulatedBadge";
import { saveFile } from "~/ui/saveFile";
import { LeadSources } from "./LeadFigures";
import { useMessages } from "./messages";
import { type Lead, REFRESH_MS, STATUSES } from "./queries";
import { StatusBadge } from "./StatusBadge";

export default function LeadsPage() {
  const t = useMessages();
  const { demo } = useWorkspace();
  const mayExport = useHasRole("operator");
  const { options } = useAllCampaigns();
  const [search, setSearch] = useSearchParams();
  const campaignId = search.get("campaign");
  const status = STATUSES.find((each) => each === search.get("status"));
  const query = { status, campaign_id: campaignId };
  const pages = usePages(
    ["leads", "list", query],
    (cursor) => api.GET("/api/v1/leads", { params: { query: { ...query, cursor } } }),
    { refetchInterval: REFRESH_MS },
  );
  const download = async () =>
    saveFile(await api.GET("/api/v1/leads/export", { params: { query }, parseAs: "blob" }).then(body), "leads.csv");

  function filter(name: string, value: string | null) {
    const others = [...search].filter(([key]) => key !== name);
    setSearch(value ? [...others, [name, value]] : others, { replace: true });
  }

  const actions = (
    <>
      <Button component={Link} to="/needs" variant="default" leftSection={<SearchX />}>
        {t.needs.title}
      </Button>
      {mayExport && <DownloadButton download={download}>{t.export}</DownloadButton>}
    </>
  );
  const empty =
    status || campaignId ? (
      <Empty icon={Contact} title={t.noMatch} />
    ) : (
      <Empty icon={Contact} {...t.empty}>
        <Button component={Link} to="/storefront" variant="default">
          {t.toStorefront}
        </Button>
      </Empty>
    );
  return (
    <Page title={t.title} description={t.description} badges={demo && <SimulatedBadge />} actions={actions}>
      <LeadSources campaignId={campaignId} />
      <Group gap="xs">
        <NativeSelect
          aria-label={t.status}
          data={[{ value: "", label: t.anyStatus }, ...STATUSES.map((value) => ({ value, label: t.statuses[value] }))]}
          value={status ?? ""}
          onChange={(event) => filter("status", event.currentTarget.value)}
          w={{ base: "100%", xs: 180 }}
        />
        <Select
          aria-label={t.campaign}
          placeholder={t.allCampaigns}
          data={options}
          value={campaignId}
          onChange={(id) => filter("campaign", id)}
          w={{ base: "100%", xs: 280 }}
          limit={100}
          searchable
          clearable
        />
      </Group>
      <Panel flush>
        <LoadedList pages={pages} empty={empty}>
          {(leads) => leads.map((lead) => <LeadRow key={lead.id} lead={lead} />)}
        </LoadedList>
      </Panel>
    </Page>
  );
}

function LeadRow({ lead }: { lead: Lead }) {
  const t = useMessages();
  const format = useFormat();
  const language = useLanguage();
  const wish = lead.need?.label[language] ?? lead.products[0]?.title;
  return (
    <Row
      title={
        <Anchor component={Link} to={`/leads/${lead.id}`} inherit>
          {lead.private?.contact.name ?? t.buyer}
        </Anchor>
      }
      detail={[wish, lead.campaign_name ?? t.noAd, format.moment(lead.created_at)].filter(Boolean).join(" · ")}
    >
      {lead.value && (
        <Text size="sm" className="figures">
          {format.exactMoney(lead.value, lead.currency)}
        </Text>
      )}
      <StatusBadge status={lead.status} />
    </Row>
  );
}
