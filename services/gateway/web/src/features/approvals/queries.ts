import { queryOptions } from "@tanstack/react-query";
import { api, body, type Schemas } from "~/api/client";
import { usePages } from "~/api/usePages";

export type Approval = Schemas["InboxItem"];
export type Policy = Schemas["ApprovalPolicy-Output"];
export type ApprovalStatus = Approval["status"];

export const TRAYS = {
  inbox: ["pending"],
  scheduled: ["approved"],
  history: ["executing", "executed", "partially_executed", "failed", "unknown", "rejected", "cancelled", "expired"],
} satisfies Record<string, ApprovalStatus[]>;

export type Tray = keyof typeof TRAYS;

/** How soon to look again, in milliseconds, at an approval that has not ended. */
const POLLING: Partial<Record<ApprovalStatus, number>> = { pending: 2_000, approved: 5_000, executing: 400 };
const LOOKUP_POLLING = 15_000;
const LIST_POLLING = 5_000;

const pollingOf = ({ status }: Approval) => (status === "unknown" ? LOOKUP_POLLING : POLLING[status]);

export const isOpen = (approval: Approval) => approval.status in POLLING;

export const approvalQuery = (id: string) =>
  queryOptions({
    queryKey: ["approval", id],
    queryFn: () => api.GET("/api/v1/approvals/{approval_id}", { params: pathOf(id) }).then(body),
    refetchInterval: ({ state }) => (state.data && pollingOf(state.data)) ?? false,
  });

export const pathOf = (id: string) => ({ path: { approval_id: id } });

export const countQuery = queryOptions({
  queryKey: ["approvals", "count"],
  queryFn: () => api.GET("/api/v1/approvals/count").then(body),
  refetchInterval: LIST_POLLING,
});

export const policyQuery = queryOptions({
  queryKey: ["approval-policy"],
  queryFn: () => api.GET("/api/v1/approval-policy").then(body),
});

export function useComments(id: string) {
  return usePages(
    ["approval-comments", id],
    (cursor) => api.GET("/api/v1/approvals/{approval_id}/comments", { params: { ...pathOf(id), query: { cursor } } }),
    { refetchInterval: 10_000 },
  );
}

export function useApprovals(tray: Tray) {
  return usePages(
    ["approvals", tray],
    (cursor) => api.GET("/api/v1/approvals", { params: { query: { status: TRAYS[tray], cursor } } }),
    { refetchInterval: LIST_POLLING },
  );
}
