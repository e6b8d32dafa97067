import { type ButtonProps, Group, Stack, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ShoppingBag } from "lucide-react";
import { useState } from "react";
import { v4 as uuid } from "uuid";
import { api, body } from "~/api/client";
import { usePages } from "~/api/usePages";
import { PeriodPicker } from "~/features/performance/PeriodPicker";
import type { Period } from "~/features/performance/periods";
import { useFormat } from "~/i18n/format";
import { useLanguage } from "~/i18n/language";
import { useHasRole, useWorkspace } from "~/session/context";
import { NewWorkspaceButton } from "~/session/NewWorkspace";
import { ChooseFiles } from "~/ui/ChooseFiles";
import { Empty } from "~/ui/Empty";
import { FileDrop } from "~/ui/FileDrop";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Panel } from "~/ui/Panel";
import { ImportOrdersDialog } from "./ImportOrdersDialog";
import { useMessages } from "./messages";
import { PastOrderImports } from "./PastOrderImports";
import { Report, type Step } from "./Report";

export default function ProfitPage() {
  const t = useMessages();
  const format = useFormat();
  const language = useLanguage();
  const { demo, timezone } = useWorkspace();
  const mayImport = useHasRole("operator") && !demo;
  const [upload, setUpload] = useState<{ id: string; file: File }>();
  const [asked, ask] = useState<Partial<Period> & { group_by?: Step }>({});
  const profit = useQuery({
    queryKey: ["profit", asked, language],
    queryFn: () => api.GET("/api/v1/analysis/profit", { params: { query: asked } }).then(body),
    placeholderData: keepPreviousData,
  });
  const imports = usePages(["order-imports"], (cursor) =>
    api.GET("/api/v1/orders/imports", { params: { query: { cursor, limit: 10 } } }),
  );
  const { start_date, end_date } = asked;
  const period = start_date && end_date ? { start_date, end_date } : profit.data?.period;
  const hasOrders = Boolean(imports.data?.length);
  const start = ([file]: [File, ...File[]]) => setUpload({ id: uuid(), file });
  const importButton = (props?: ButtonProps) =>
    mayImport && (
      <ChooseFiles accept=".csv,.tsv,.txt,.xlsx,.zip" onChoose={start} {...props}>
        {t.importOrders}
      </ChooseFiles>
    );

  return (
    <Page
      title={t.title}
      description={hasOrders && period && `${format.period(period)} · ${timezone}`}
      actions={hasOrders && importButton({ variant: "default" })}
    >
      {mayImport && <FileDrop {...t.drop} onDrop={start} />}
      {hasOrders ? (
        <>
          <Loaded query={profit}>
            {(found) => (
              <>
                <Group gap="xs">
                  <PeriodPicker value={period ?? found.period} span={found.order_span} onChange={ask} />
                </Group>
                <Stack gap="lg" opacity={profit.isPlaceholderData ? 0.5 : 1} aria-busy={profit.isPlaceholderData}>
                  <Report profit={found} onPeriod={ask} onStep={(group_by) => ask({ ...asked, group_by })} />
                </Stack>
              </>
            )}
          </Loaded>
          <PastOrderImports imports={imports} />
        </>
      ) : (
        <Loaded query={imports}>
          {() => (
            <Panel>
              <Empty icon={ShoppingBag} {...t.empty}>
                {demo ? (
                  <>
                    <Text size="sm" maw={400} mb="xs">
                      {t.notInDemo}
                    </Text>
                    <NewWorkspaceButton />
                  </>
                ) : (
                  importButton()
                )}
                <Stack gap={2} mt="sm">
                  {Object.entries(t.whereToExport).map(([shop, where]) => (
                    <Text key={shop} size="xs" c="dimmed">
                      <b>{shop}</b> {where}
                    </Text>
                  ))}
                </Stack>
              </Empty>
            </Panel>
          )}
        </Loaded>
      )}
      {upload && (
        <ImportOrdersDialog
          key={upload.id}
          file={upload.file}
          onImported={() => ask({})}
          onClose={() => setUpload(undefined)}
        />
      )}
    </Page>
  );
}
