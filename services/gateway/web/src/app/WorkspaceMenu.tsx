import { Avatar, Box, Menu, Text, UnstyledButton } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Check, ChevronsUpDown, Plus } from "lucide-react";
import type { Schemas } from "~/api/client";
import { useCommonMessages } from "~/i18n/common";
import { useSession } from "~/session/context";
import { useMessages as useSessionMessages } from "~/session/messages";
import { NewWorkspaceDialog } from "~/session/NewWorkspace";
import { enterWorkspace } from "~/session/transitions";
import { useAction } from "~/ui/actions";
import { useMessages } from "./messages";
import classes from "./Shell.module.css";

export function WorkspaceMenu() {
  const t = useMessages();
  const { newWorkspace } = useSessionMessages();
  const { workspace, workspaces } = useSession();
  const [creating, creation] = useDisclosure();
  const enter = useAction((id: string) => enterWorkspace(id));
  return (
    <>
      <Menu width={260} position="bottom-start">
        <Menu.Target>
          <UnstyledButton className={classes.menuButton} data-raised aria-label={t.switchWorkspace(workspace.name)}>
            <Avatar name={workspace.name} color="initials" radius="sm" size={28}>
              {[...workspace.name][0]}
            </Avatar>
            <WorkspaceName workspace={workspace} />
            <ChevronsUpDown color="var(--mantine-color-dimmed)" />
          </UnstyledButton>
        </Menu.Target>
        <Menu.Dropdown mah="70dvh" style={{ overflowY: "auto" }}>
          {workspaces.map((each) => (
            <Menu.Item
              key={each.id}
              rightSection={each.id === workspace.id && <Check />}
              onClick={() => enter.mutate(each.id)}
            >
              <WorkspaceName workspace={each} />
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Item leftSection={<Plus />} onClick={creation.open}>
            {newWorkspace}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {creating && <NewWorkspaceDialog onClose={creation.close} />}
    </>
  );
}

function WorkspaceName({ workspace }: { workspace: Schemas["Membership"] }) {
  const common = useCommonMessages();
  return (
    <Box flex={1} miw={0}>
      <Text size="sm" fw={600} lh={1.3} truncate>
        {workspace.name}
      </Text>
      <Text size="xs" c="dimmed" truncate>
        {workspace.currency} · {workspace.demo ? common.simulated : common.roles[workspace.role]}
      </Text>
    </Box>
  );
}
