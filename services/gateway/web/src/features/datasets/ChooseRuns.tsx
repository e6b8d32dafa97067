import { Badge, Button, Group, NativeSelect, Stack } from "@mantine/core";
import { GraduationCap, ThumbsDown, ThumbsUp } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "~/api/client";
import { usePages } from "~/api/usePages";
import { useMessages as useTraceMessages } from "~/features/traces/messages";
import { nameOf } from "~/i18n/catalog";
import { announce, useAction } from "~/ui/actions";
import { Empty } from "~/ui/Empty";
import { LoadedList } from "~/ui/Loaded";
import { Panel } from "~/ui/Panel";
import { optionsOf, useMessages } from "./messages";
import { Picker } from "./Picker";

type Run = Schemas["TraceListing"];
type Wanted = { agent?: string; outcome?: Run["outcome"]; rating?: Run["rating"] };

export function ChooseRuns({ onChosen }: { onChosen: (id: string | undefined) => void }) {
  const t = useMessages();
  const { agents, outcomes } = useTraceMessages();
  const [wanted, setWanted] = useState<Wanted>({});
  const runs = usePages(["runs-to-choose", wanted], (cursor) =>
    api.GET("/api/v1/traces", { params: { query: { ...wanted, cursor } } }),
  );
  const choose = useAction(async (ids: string[]) => {
    announce(t.added((await api.POST("/api/v1/datasets/samples", { body: { ids } }).then(body)).count));
    onChosen(ids[0]);
  });
  const select = (name: keyof Wanted, names: Record<string, string>) => (
    <NativeSelect
      label={t[name]}
      data={optionsOf({ "": t.any, ...names })}
      onChange={(event) => setWanted({ ...wanted, [name]: event.currentTarget.value || undefined })}
    />
  );
  const add = (picked: Run[]) => (
    <Button
      size="xs"
      disabled={!picked.length}
      loading={choose.isPending}
      onClick={() => choose.mutate(picked.map((run) => run.id))}
    >
      {t.add}
    </Button>
  );
  return (
    <Stack>
      <Group gap="sm">
        {select("agent", agents)}
        {select("outcome", outcomes)}
        {select("rating", t.ratings)}
      </Group>
      <Panel flush>
        <LoadedList pages={runs} empty={<Empty icon={GraduationCap} title={t.noRuns} hint={t.noRunsHint} />}>
          {(items) => (
            <Picker items={items} actions={add}>
              {(run) => (
                <Group gap="xs">
                  {run.rating === "up" && <ThumbsUp aria-label={t.ratings.up} />}
                  {run.rating === "down" && <ThumbsDown aria-label={t.ratings.down} />}
                  <Badge color="gray">{nameOf(agents, run.agent)}</Badge>
                  <Badge color={run.outcome === "error" ? "red" : "gray"}>{outcomes[run.outcome]}</Badge>
                </Group>
              )}
            </Picker>
          )}
        </LoadedList>
      </Panel>
    </Stack>
  );
}
