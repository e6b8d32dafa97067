# The collector's image holds no other program, so a static BusyBox is added for the health check.
FROM busybox:1.37.0-musl AS busybox

FROM otel/opentelemetry-collector-contrib:0.159.0
COPY --from=busybox /bin/busybox /bin/busybox
