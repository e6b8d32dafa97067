import { Button } from "@mantine/core";
import { Plug } from "lucide-react";
import { useState } from "react";
import { useHasRole, useWorkspace } from "~/session/context";
import { NewWorkspaceButton } from "~/session/NewWorkspace";
import { Empty } from "~/ui/Empty";
import { ErrorAlert } from "~/ui/errors";
import { Loaded, Placeholder } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Panel } from "~/ui/Panel";
import { AccountCard } from "./AccountCard";
import { ChooseAccounts } from "./ChooseAccounts";
import { ConnectDialog } from "./ConnectDialog";
import { useMessages } from "./messages";
import { type Account, type Login, useAccounts } from "./queries";
import { useConsentAnswer } from "./useConsentAnswer";

export default function AccountsPage() {
  const t = useMessages();
  const { demo } = useWorkspace();
  const isOwner = useHasRole("owner");
  const accounts = useAccounts();
  const [connecting, setConnecting] = useState<{ again?: Account }>();
  const [login, setLogin] = useState<Login>();
  const answer = useConsentAnswer(setLogin);

  function connect(again?: Account) {
    answer.reset();
    setConnecting({ again });
  }
  function choose(found: Login) {
    setConnecting(undefined);
    setLogin(found);
  }

  const hint = demo ? t.demoHint : isOwner ? t.noneHint : t.ownersOnly;
  return (
    <Page
      title={t.title}
      description={t.description}
      actions={isOwner && !demo && <Button onClick={() => connect()}>{t.connect}</Button>}
      narrow
    >
      {answer.isPending && <Placeholder />}
      {answer.error && <ErrorAlert error={answer.error} />}
      <Loaded query={accounts}>
        {(items) =>
          items.length ? (
            items.map((each) => <AccountCard key={each.id} account={each} onReconnect={() => connect(each)} />)
          ) : (
            <Panel>
              <Empty icon={Plug} title={t.none} hint={hint}>
                {demo && <NewWorkspaceButton />}
              </Empty>
            </Panel>
          )
        }
      </Loaded>
      {connecting && (
        <ConnectDialog again={connecting.again} onLogin={choose} onClose={() => setConnecting(undefined)} />
      )}
      {login && <ChooseAccounts login={login} onClose={() => setLogin(undefined)} />}
    </Page>
  );
}
