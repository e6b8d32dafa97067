import { Anchor, Text, Timeline } from "@mantine/core";
import { ScrollText } from "lucide-react";
import { Link } from "react-router";
import { api, type Schemas } from "~/api/client";
import { usePages } from "~/api/usePages";
import { useMessages as useApprovalMessages } from "~/features/approvals/messages";
import { nameOf } from "~/i18n/catalog";
import { useCommonMessages } from "~/i18n/common";
import { useFormat } from "~/i18n/format";
import { Empty } from "~/ui/Empty";
import { LoadedList } from "~/ui/Loaded";
import { useMessages } from "./messages";

const CHANGES_SHOWN = 10;
const MOMENTS = ["run_at", "revert_at", "backed_up_at"];

export type AuditFilter = { approval_id?: string; campaign_id?: string; only_changes?: boolean };

type Changed = Schemas["FieldChange"] & { subject: string };

/** The latest first. It is read again whenever `version` changes. */
export function AuditTrail({ filter, version }: { filter: AuditFilter; version?: string }) {
  const t = useMessages();
  const actions = { ...useApprovalMessages().statuses, ...t.actions };
  const pages = usePages(["audit", filter, version], (cursor) =>
    api.GET("/api/v1/audit", { params: { query: { ...filter, cursor } } }),
  );
  return (
    <LoadedList pages={pages} empty={<Empty icon={ScrollText} title={t.empty} />}>
      {(entries) => (
        <Timeline bulletSize={12} lineWidth={2} active={0}>
          {entries.map((entry) => (
            <Timeline.Item key={entry.number} title={nameOf(actions, entry.action)} fz="sm">
              <Entry entry={entry} alone={!filter.approval_id} />
            </Timeline.Item>
          ))}
        </Timeline>
      )}
    </LoadedList>
  );
}

function Entry({ entry, alone }: { entry: Schemas["AuditEntry"]; alone: boolean }) {
  const t = useMessages();
  const format = useFormat();
  const { title, changes, undoes, ...rest } = entry.details;
  const changed = alone ? ((changes ?? []) as Changed[]) : [];
  const details = Object.entries(rest).flatMap(([key, value]) => {
    if (value == null) return [];
    const text = typeof value === "object" ? JSON.stringify(value) : String(value);
    const shown = MOMENTS.includes(key) ? format.moment(text) : text;
    const said: Record<string, string> = t.details;
    return said[`${key}: ${shown}`] ?? `${nameOf(t.keys, key)}: ${shown}`;
  });
  return (
    <>
      {alone && !changed.length && typeof title === "string" && (
        <Text size="sm" lineClamp={2}>
          {title}
        </Text>
      )}
      {changed.slice(0, CHANGES_SHOWN).map((change) => (
        <Change key={`${change.subject} ${change.field}`} change={change} />
      ))}
      {changed.length > CHANGES_SHOWN && <Text size="sm">{t.andMore(changed.length - CHANGES_SHOWN)}</Text>}
      <Text size="xs" c="dimmed" style={{ overflowWrap: "anywhere" }}>
        {[`#${entry.number}`, entry.actor, format.moment(entry.at), ...details].join(" · ")}
        {alone && entry.approval_id && (
          <Anchor component={Link} to={`/approvals/${entry.approval_id}`} inherit ml="xs">
            {t.approval}
          </Anchor>
        )}
        {typeof undoes === "string" && (
          <Anchor component={Link} to={`/approvals/${undoes}`} inherit ml="xs">
            {t.keys.undoes}
          </Anchor>
        )}
      </Text>
    </>
  );
}

function Change({ change: { subject, field, before, after, currency } }: { change: Changed }) {
  const { fields } = useApprovalMessages();
  const common = useCommonMessages();
  const format = useFormat();
  const show = (value: string | null) => {
    if (!value) return "—";
    if (currency) return format.exactMoney(value, currency);
    return field === "status" ? nameOf(common.campaignStatuses, value) : value;
  };
  return (
    <Text size="sm" lineClamp={3}>
      {subject} · {nameOf(fields, field)}: {show(before)} → {show(after)}
    </Text>
  );
}
