version: "2"
sql:
  - engine: sqlite
    schema: schema.sql
    queries: queries.sql
    gen:
      go:
        package: store
        out: .
        emit_json_tags: true
        overrides:
          - column: orders.id
            go_type: github.com/google/uuid.UUID
          - column: orders.total
            go_type: github.com/shopspring/decimal.Decimal
