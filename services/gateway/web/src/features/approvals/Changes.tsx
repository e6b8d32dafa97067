import { Alert, Badge, Button, Group, Stack, Text } from "@mantine/core";
import { ArrowRight, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "~/api/client";
import { BidChange } from "~/features/bidding/BidChange";
import { useMessages as useProductMessages } from "~/features/catalog/messages";
import { BoundCreative } from "~/features/studio/BoundCreative";
import { nameOf } from "~/i18n/catalog";
import { useCommonMessages } from "~/i18n/common";
import { useFormat } from "~/i18n/format";
import { useLanguage } from "~/i18n/language";
import classes from "./approvals.module.css";
import { useMessages } from "./messages";
import type { Approval } from "./queries";
import { ToolArguments } from "./ToolArguments";

const FULLY_SHOWN_KINDS = ["set_budget", "call_tool", "grant_mandate"];
const LONG_VALUE = 60;

const OUTCOME_COLORS = { executed: "teal", failed: "red", unknown: "orange" };

/** Only the first `limit` show at first, so that a long batch does not bury the decision. */
export function Changes({ approval: { changes, outcomes }, limit = 3 }: { approval: Approval; limit?: number }) {
  const t = useMessages();
  const [showsAll, setShowsAll] = useState(false);
  const hidden = showsAll ? [] : changes.slice(limit);
  const hiddenWarnings = hidden.filter((change) => change.warning).length;
  return (
    <Stack gap="lg">
      {changes.slice(0, changes.length - hidden.length).map((change, index) => (
        <Change key={change.target} change={change} outcome={changes.length > 1 ? outcomes[index] : undefined} />
      ))}
      {hidden.length > 0 && (
        <Group gap="xs">
          <Button variant="default" size="xs" onClick={() => setShowsAll(true)}>
            {t.showAll(changes.length)}
          </Button>
          {hiddenWarnings > 0 && (
            <Badge color="orange" leftSection={<TriangleAlert />}>
              {t.hiddenWarnings(hiddenWarnings)}
            </Badge>
          )}
        </Group>
      )}
    </Stack>
  );
}

function Change({ change, outcome }: { change: Schemas["Preview"]; outcome?: Approval["outcomes"][number] }) {
  const t = useMessages();
  const language = useLanguage();
  return (
    <Stack gap="xs">
      <Group justify="space-between" gap="xs">
        <Text fw={600}>{change.subject}</Text>
        {outcome && <Badge color={OUTCOME_COLORS[outcome.status]}>{t.outcomes[outcome.status]}</Badge>}
      </Group>
      {change.kind === "call_tool" ? (
        <ToolArguments diff={change.diff} />
      ) : change.kind === "grant_mandate" ? (
        <Text className={classes.long}>{change.summary[language]}</Text>
      ) : change.kind === "bind_creative" ? (
        <BoundCreative change={change} />
      ) : (
        change.kind !== "set_bids" && change.diff.map((field) => <BeforeAndAfter key={field.field} change={field} />)
      )}
      {/* The summary can say more than the fields do, such as what an activated campaign will spend. */}
      {(!FULLY_SHOWN_KINDS.includes(change.kind) || (change.outside && change.kind === "set_budget")) && (
        <Text size="sm" c="dimmed" className={classes.long}>
          {change.summary[language]}
        </Text>
      )}
      {change.kind === "set_bids" && <BidChange change={change} />}
      {change.warning && (
        <Alert color="yellow" icon={<TriangleAlert />} p="sm" aria-label={t.warning}>
          <div className={classes.long}>{change.warning[language]}</div>
        </Alert>
      )}
      {outcome?.report && outcome.status !== "executed" && <Text size="sm">{outcome.report[language]}</Text>}
    </Stack>
  );
}

function BeforeAndAfter({ change: { field, before, after, currency } }: { change: Schemas["FieldChange"] }) {
  const t = useMessages();
  const common = useCommonMessages();
  const product = useProductMessages();
  const format = useFormat();
  const show = (value: string) => {
    if (!value) return "—";
    if (currency) return format.exactMoney(value, currency);
    if (value.length > LONG_VALUE) return <div className={classes.list}>{value}</div>;
    if (field === "listing" || field === "stock") return nameOf({ ...product.states, ...product.availability }, value);
    return field === "status" ? nameOf(common.campaignStatuses, value) : value;
  };
  return (
    <div>
      <Text size="sm" c="dimmed" mb={6}>
        {nameOf(t.fields, field)}
      </Text>
      <Group gap={6} wrap="nowrap" align="stretch">
        {before !== null && (
          <>
            <div className={classes.value}>
              <small>{t.before}</small>
              {show(before)}
            </div>
            <ArrowRight className={classes.arrow} />
          </>
        )}
        <div className={classes.value} data-after>
          <small>{before === null ? t.new : t.after}</small>
          {show(after)}
        </div>
      </Group>
    </div>
  );
}
