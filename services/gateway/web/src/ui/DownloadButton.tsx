import { Button, type ButtonProps } from "@mantine/core";
import { Download } from "lucide-react";
import { useAction } from "./actions";

/** Busy while `download` fetches and saves its file. A failure shows as a notification. */
export function DownloadButton({ download, ...props }: ButtonProps & { download: () => Promise<void> }) {
  const { isPending, mutate } = useAction(download);
  return (
    <Button variant="default" leftSection={<Download />} loading={isPending} onClick={() => mutate()} {...props} />
  );
}
