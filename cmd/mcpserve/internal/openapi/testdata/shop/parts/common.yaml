Limit:
  name: limit
  in: query
  schema: &count {type: integer, format: int32, minimum: 1, maximum: 100, default: 20}
Part:
  type: object
  properties:
    code: {$ref: '../api.yaml#/components/schemas/Code'}
    count: {<<: *count, maximum: 9}
    parts: {type: array, items: {$ref: '#/Part'}}
