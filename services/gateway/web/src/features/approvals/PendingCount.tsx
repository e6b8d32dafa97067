import { Badge } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { countQuery } from "./queries";

const MOST_SHOWN = 99;

export function PendingCount() {
  const pending = useQuery(countQuery).data?.pending;
  if (!pending) return null;
  return (
    <Badge variant="filled" radius="xl" px={6} miw={20}>
      {pending > MOST_SHOWN ? `${MOST_SHOWN}+` : pending}
    </Badge>
  );
}
