import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { Dialog } from "~/ui/Dialog";
import { useMessages } from "./messages";
import { NewWorkspaceForm } from "./NewWorkspaceForm";

export function NewWorkspaceDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title={useMessages().newWorkspace} onClose={onClose}>
      <NewWorkspaceForm onCancel={onClose} />
    </Dialog>
  );
}

/** The way on from a page that the demo can't fill. */
export function NewWorkspaceButton() {
  const t = useMessages();
  const [creating, creation] = useDisclosure();
  return (
    <>
      <Button leftSection={<Plus />} onClick={creation.open}>
        {t.newWorkspace}
      </Button>
      {creating && <NewWorkspaceDialog onClose={creation.close} />}
    </>
  );
}
