"""What is sent to ClickHouse."""
