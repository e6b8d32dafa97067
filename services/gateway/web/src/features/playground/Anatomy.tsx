import { Accordion, Badge, Group, Stack, Text, Timeline } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "~/api/client";
import { Verbatim } from "~/features/traces/parts";
import { Panel } from "~/ui/Panel";
import { useMessages } from "./messages";
import classes from "./playground.module.css";

export type Agent = Schemas["PlaygroundAgent"];

/** An agent's steps, tools and skills. */
export function Anatomy({ agent: { steps, tools, skills } }: { agent: Agent }) {
  const t = useMessages();
  return (
    <Stack>
      <Panel title={t.steps}>
        <Timeline bulletSize={22} lineWidth={1} active={steps.length}>
          {steps.map(({ name, description }, index) => (
            <Timeline.Item key={name} mt={index ? "sm" : 0} bullet={<Text fz={11}>{index + 1}</Text>}>
              <Text size="sm" fw={500}>
                {name}
              </Text>
              <Text size="xs" c="dimmed">
                {description}
              </Text>
            </Timeline.Item>
          ))}
        </Timeline>
      </Panel>
      <Entries
        title={t.tools}
        entries={tools.map((tool) => ({
          ...tool,
          badge: tool.is_worker ? (
            <Badge color="gray">{t.worker}</Badge>
          ) : (
            !tool.read_only && <Badge color="yellow">{t.writes}</Badge>
          ),
        }))}
      />
      <Entries title={t.skills} entries={skills} />
    </Stack>
  );
}

type Entry = { name: string; description: string; badge?: ReactNode; parameters?: unknown };

function Entries({ title, entries }: { title: string; entries: Entry[] }) {
  const t = useMessages();
  if (!entries.length) return null;
  return (
    <Panel title={title} aside={<Badge color="gray">{entries.length}</Badge>} flush>
      <Accordion variant="filled" radius={0} mah={356} style={{ overflowY: "auto" }}>
        {entries.map(({ name, description, badge, parameters }) => (
          <Accordion.Item key={name} value={name}>
            <Accordion.Control styles={{ label: { paddingBlock: 7 }, control: { outlineOffset: -2 } }}>
              <Group gap="xs">
                <Text span size="xs" ff="monospace">
                  {name}
                </Text>
                {badge}
              </Group>
              <Text size="xs" c="dimmed" lineClamp={1} className={classes.gist} aria-hidden>
                {description}
              </Text>
            </Accordion.Control>
            <Accordion.Panel>
              <Stack gap={4}>
                <Text size="xs" className="plain-text">
                  {description}
                </Text>
                <Verbatim label={t.parameters} value={parameters} />
              </Stack>
            </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion>
    </Panel>
  );
}
