import { Badge } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, body, type Schemas } from "~/api/client";
import { nameOf } from "~/i18n/catalog";
import { useHasRole } from "~/session/context";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Panel, Row } from "~/ui/Panel";
import { DeadLetters } from "./DeadLetters";
import { EmbeddingRow } from "./EmbeddingRow";
import { useMessages } from "./messages";

export default function StatusPage() {
  const t = useMessages();
  const isOwner = useHasRole("owner");
  const status = useQuery({
    queryKey: ["status"],
    queryFn: () => api.GET("/api/v1/status").then(body),
    refetchInterval: 10_000,
  });
  return (
    <Page title={t.title} description={t.description} narrow>
      {/* Old good news must not stay up once the server stops answering. */}
      <Loaded query={status.error ? { ...status, data: undefined } : status}>
        {({ stores, models, embedding_state, embedding_reason, dead_letters, version }) => (
          <>
            {isOwner && dead_letters > 0 && <DeadLetters count={dead_letters} />}
            <Panel title={t.stores} flush>
              {stores.map(({ purpose, engine, location, available }) => (
                <Row
                  key={purpose}
                  title={nameOf(t.purposes, purpose)}
                  detail={[engine, location].filter(Boolean).join(" · ")}
                >
                  <Badge color={available ? "teal" : "red"}>{available ? t.available : t.unavailable}</Badge>
                </Row>
              ))}
            </Panel>
            <Panel title={t.models} flush>
              {!models.some(({ role }) => role === "chat") && <Row title={t.noModel} detail={t.noModelHint} />}
              {models.map(({ role, name, host }) => (
                <Row key={role} title={name} detail={host ? t.sentTo(host) : t.runsHere}>
                  <Badge>{nameOf(t.modelRoles, role)}</Badge>
                </Row>
              ))}
              <UnsetRoles models={models} />
            </Panel>
            <Panel title={t.search} flush>
              <EmbeddingRow state={embedding_state} reason={embedding_reason} />
            </Panel>
            <Panel title={t.system} flush>
              <Row title={t.deadLetters} detail={t.deadLettersHint}>
                <Badge color={dead_letters ? "red" : "gray"}>{dead_letters}</Badge>
              </Row>
              <Row title={t.version}>
                <Badge color="gray">{version}</Badge>
              </Row>
            </Panel>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function UnsetRoles({ models }: { models: Schemas["ActiveModel"][] }) {
  const t = useMessages();
  const unset = Object.entries(t.modelRoles).filter(([role]) => !models.some((model) => model.role === role));
  return unset.length > 0 && <Row detail={t.unsetRoles(unset.map(([, name]) => name))} />;
}
