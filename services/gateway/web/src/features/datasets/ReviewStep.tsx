import { Badge, Button, Group, NativeSelect, Stack } from "@mantine/core";
import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { api, body } from "~/api/client";
import { useHasRole } from "~/session/context";
import { announce, useAction } from "~/ui/actions";
import { DownloadButton } from "~/ui/DownloadButton";
import { IconButton } from "~/ui/IconButton";
import { Panel } from "~/ui/Panel";
import { saveFile } from "~/ui/saveFile";
import { useHasDraft } from "./drafts";
import { optionsOf, useMessages } from "./messages";
import { at, type Filter, type Listing, PASS_MARK, type Review, reviewSamples, useCounts } from "./queries";
import { type ListProps, SampleList } from "./SampleList";
import { ReviewBadge } from "./Scores";

export function ReviewStep(list: ListProps) {
  const t = useMessages();
  const mayChange = useHasRole("operator");
  const saveCase = useAction(async (id: string) => {
    const found = await api.GET("/api/v1/datasets/samples/{sample_id}/case", at(id)).then(body);
    saveFile(new Blob([`${JSON.stringify(found)}\n`]), `case-${id}.jsonl`);
  });
  return (
    <Stack>
      <Export filter={list.filter} />
      <SampleList {...list} actions={(picked) => <ReviewButtons samples={picked} inBulk />}>
        {(sample) => (
          <Group gap="xs">
            {sample.review === "approved" && sample.agent === "ads" && (
              <IconButton icon={FlaskConical} label={t.saveCase} onClick={() => saveCase.mutate(sample.id)} />
            )}
            {sample.disagreement > 0 && <Badge color="orange">{t.disagrees}</Badge>}
            <Badge color={sample.score >= PASS_MARK ? "teal" : "red"}>
              {t.lowest} {sample.score}
            </Badge>
            <ReviewBadge sample={sample} />
            {mayChange && <ReviewButtons samples={[sample]} />}
          </Group>
        )}
      </SampleList>
    </Stack>
  );
}

export function ReviewButtons({ samples, inBulk }: { samples: Listing[]; inBulk?: boolean }) {
  const t = useMessages();
  const decide = useAction((review: Review) => reviewSamples(samples, review));
  // A review is of the saved text, which is not what the reviewer last saw.
  const hasDraft = useHasDraft(samples.map((each) => each.id));
  if (hasDraft) return <Badge color="orange">{t.hasDraft}</Badge>;
  return (
    <Group gap="xs" wrap="nowrap">
      {(["approved", "rejected"] as const).map((review) => (
        <Button
          key={review}
          size="xs"
          variant={inBulk && review === "approved" ? "filled" : "default"}
          disabled={samples.every((each) => each.review === review)}
          loading={decide.isPending && decide.variables === review}
          onClick={() => decide.mutate(review)}
        >
          {(inBulk ? t.decideAll : t.decide)[review]}
        </Button>
      ))}
    </Group>
  );
}

function Export({ filter }: { filter: Filter }) {
  const t = useMessages();
  const approved = useCounts().data?.approved ?? 0;
  const [dialect, setDialect] = useState<"openai" | "trl">("openai");
  const download = async () => {
    const params = { query: { ...filter, review: "approved" as const, dialect } };
    const file = await api.GET("/api/v1/datasets/export", { params, parseAs: "blob" }).then(body);
    if (file?.size) saveFile(file, "dataset.jsonl");
    else announce(t.nothingToExport);
  };
  return (
    <Panel title={t.approvedCount(approved)} description={t.exportHint}>
      <Group gap="xs">
        <NativeSelect
          aria-label={t.format}
          data={optionsOf({ openai: "OpenAI", trl: "TRL" })}
          onChange={(event) => setDialect(event.currentTarget.value as typeof dialect)}
        />
        <DownloadButton download={download} variant="filled" disabled={!approved}>
          {t.export}
        </DownloadButton>
      </Group>
    </Panel>
  );
}
