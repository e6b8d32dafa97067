import { Anchor, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, type Schemas } from "~/api/client";
import { usePages } from "~/api/usePages";
import { useFormat } from "~/i18n/format";
import { useLanguage } from "~/i18n/language";
import { announce, useAction, useConfirm } from "~/ui/actions";
import { LoadedList } from "~/ui/Loaded";
import { Panel, Row } from "~/ui/Panel";
import { useMessages } from "./messages";

/** For owners. `count` comes from the polled status, so that a letter that comes back shows by itself. */
export function DeadLetters({ count }: { count: number }) {
  const t = useMessages();
  const letters = usePages(["dead-letters", count], (cursor) =>
    api.GET("/api/v1/dead-letters", { params: { query: { cursor } } }),
  );
  return (
    <Panel title={t.deadLetters} description={t.letters.description} flush>
      <LoadedList pages={letters}>
        {(items) => items.map((letter) => <Letter key={letter.id} letter={letter} />)}
      </LoadedList>
    </Panel>
  );
}

function Letter({ letter }: { letter: Schemas["DeadLetter"] }) {
  const { letters: t } = useMessages();
  const language = useLanguage();
  const format = useFormat();
  const confirm = useConfirm();
  const params = { path: { letter_id: letter.id } };
  const replay = useAction(() => api.POST("/api/v1/dead-letters/{letter_id}/replay", { params }));
  const discard = useAction(() => api.DELETE("/api/v1/dead-letters/{letter_id}", { params }));
  const { approval_id, ...others } = letter.references;
  const detail = (
    <>
      {[format.moment(letter.created_at), ...Object.values(others), letter.reason].join(" · ")}
      {approval_id && (
        <Anchor component={Link} to={`/approvals/${approval_id}`} inherit ml="xs">
          {t.approval}
        </Anchor>
      )}
      {letter.obstacle && (
        <Text span inherit display="block">
          {t.cannotReplay(letter.obstacle[language])}
        </Text>
      )}
    </>
  );
  return (
    <Row title={t.title(letter.service, letter.message ?? t.unreadable)} detail={detail}>
      <Group gap="xs">
        {!letter.obstacle && (
          <Button
            size="xs"
            variant="default"
            loading={replay.isPending}
            onClick={() => replay.mutate(undefined, { onSuccess: () => announce(t.replayed) })}
          >
            {t.replay}
          </Button>
        )}
        <Button
          size="xs"
          variant="subtle"
          color="red"
          loading={discard.isPending}
          onClick={() => confirm({ action: t.discard, consequence: t.discarding, onConfirm: discard.mutate })}
        >
          {t.discard}
        </Button>
      </Group>
    </Row>
  );
}
