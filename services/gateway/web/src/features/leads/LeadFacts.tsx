import { Anchor, Badge, SimpleGrid, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { useFormat } from "~/i18n/format";
import { useLanguage } from "~/i18n/language";
import { CopyField } from "~/ui/CopyField";
import { Figure } from "~/ui/Figure";
import { Panel, Row } from "~/ui/Panel";
import { useMessages } from "./messages";
import type { Lead } from "./queries";

const WAYS = ["phone", "email", "wechat"] as const;

export function ContactPanel({ lead }: { lead: Lead }) {
  const t = useMessages();
  const contact = lead.private?.contact;
  return (
    <Panel title={t.contact}>
      {contact ? (
        <Stack gap="xs">
          <Text fw={600} className="plain-text">
            {contact.name}
          </Text>
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
            {WAYS.map((way) => contact[way] && <CopyField key={way} label={t.ways[way]} value={contact[way]} />)}
          </SimpleGrid>
          {lead.same_contact.length > 0 && (
            <Text size="sm" c="dimmed">
              {t.sameContact}
              {lead.same_contact.map((id, position) => (
                <Anchor key={id} component={Link} to={`/leads/${id}`} inherit ml="xs">
                  {t.otherLead(position + 1)}
                </Anchor>
              ))}
            </Text>
          )}
        </Stack>
      ) : (
        <Text size="sm" c="dimmed">
          {t.hidden}
        </Text>
      )}
    </Panel>
  );
}

export function NeedPanel({ lead: { need, private: own } }: { lead: Lead }) {
  const t = useMessages();
  const format = useFormat();
  const language = useLanguage();
  const budget = need?.budget && t.budget(format.value(need.budget, "money", need.currency));
  return (
    <Panel title={t.need}>
      <Stack gap="xs">
        <Text size="sm" c={need ? undefined : "dimmed"} className="plain-text">
          {need ? [need.label[language], budget].filter(Boolean).join(" · ") : t.noNeed}
        </Text>
        {own?.message && <Passage label={t.said} text={own.message} />}
      </Stack>
    </Panel>
  );
}

export function Passage({ label, text }: { label: string; text: string }) {
  return (
    <div>
      <Text size="xs" c="dimmed" fw={500}>
        {label}
      </Text>
      <Text size="sm" className="plain-text">
        {text}
      </Text>
    </div>
  );
}

export function ProductsPanel({ lead: { products } }: { lead: Lead }) {
  const t = useMessages();
  const format = useFormat();
  if (!products.length) return null;
  return (
    <Panel title={t.products} flush>
      {products.map(({ id, title, price, currency, available }) => (
        <Row
          key={id}
          title={
            <Anchor component={Link} to={`/products/${id}`} inherit>
              {title}
            </Anchor>
          }
        >
          {!available && <Badge color="gray">{t.unavailable}</Badge>}
          <Text size="sm" className="figures">
            {format.value(price, "money", currency)}
          </Text>
        </Row>
      ))}
    </Panel>
  );
}

export function SourcePanel({ lead }: { lead: Lead }) {
  const t = useMessages();
  const format = useFormat();
  const facts = {
    [t.visit]: format.shortDay(lead.visit_date),
    [t.device]: lead.device && t.devices[lead.device],
    [t.adGroup]: lead.ad_group_id,
    [t.creative]: lead.creative_id,
    [t.value]: lead.private ? null : lead.value && format.exactMoney(lead.value, lead.currency),
    ...lead.utm,
  };
  return (
    <Panel title={t.source}>
      <Stack gap="sm" className="plain-text">
        {lead.campaign_id ? (
          <Anchor component={Link} to={`/campaigns/${lead.campaign_id}`} size="sm" fw={600}>
            {lead.campaign_name}
          </Anchor>
        ) : (
          <Text size="sm">{t.noAd}</Text>
        )}
        <SimpleGrid cols={2} spacing="sm">
          {Object.entries(facts).map(([label, value]) => value && <Figure key={label} label={label} value={value} />)}
        </SimpleGrid>
      </Stack>
    </Panel>
  );
}
