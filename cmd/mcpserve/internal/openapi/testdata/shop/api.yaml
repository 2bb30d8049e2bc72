openapi: 3.0.3
info:
  title: Shop
  version: 2.1
  description: |
    Sells parts.

    The rest of this manual is not for the model.
servers:
  - url: https://{region}.shop.example/v2/
    variables:
      region: {default: eu}
security:
  - key: []
paths:
  /orders:
    get:
      operationId: listOrders
      summary: List orders
      description: Newest first.
      tags: [Sales Orders]
      parameters:
        - $ref: parts/common.yaml#/Limit
        - {name: status, in: query, schema: {type: array, items: {type: string}}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: sort, in: query, style: pipeDelimited, explode: false, schema: {type: array}}
        - {name: placed<, in: query, schema: {type: string, format: date, nullable: true}}
        - name: filter
          in: query
          style: deepObject
          schema:
            properties:
              size: {type: string, enum: [1, XL]}
        - {name: X-Api-Key, in: header, schema: {type: string}}
        - {name: Host, in: header, schema: {type: string}}
        - {name: session, in: cookie, schema: {type: string}}
    post:
      operationId: createOrder
      tags: [Sales Orders]
      parameters:
        - {name: note, in: query, description: For the audit log., schema: {type: string}}
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string, format: uuid}}
      requestBody:
        required: true
        content:
          application/xml: {}
          application/json:
            schema:
              allOf:
                - $ref: '#/components/schemas/Order'
                - required: [id, total]
  /orders/{order-id}:
    parameters:
      - {name: order-id, in: path, required: true, schema: {type: string}}
    patch:
      operationId: orders/update
      deprecated: true
      summary: Changes an order.
      requestBody:
        content:
          application/merge-patch+json:
            schema:
              properties:
                body: {type: object}
                code: {type: string, pattern: '^(?!x)'}
    delete:
      security: [{admin: []}]
  /orders/{order-id}/labels:
    put:
      operationId: setLabels
      servers: [{url: /v3}]
      requestBody:
        content:
          application/json:
            schema: {type: array, items: {type: string}, maxItems: 5}
  /messages:
    post:
      operationId: SendSMS
      tags: [Messages]
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              required: [To]
              properties:
                To: {type: array, items: {type: string}}
                Extra: {type: object}
  /photos:
    post:
      operationId: uploadPhoto
      requestBody:
        content:
          multipart/form-data: {}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: x-api-key}
    admin: {type: http, scheme: basic}
  schemas:
    Order:
      type: object
      example: {$ref: not a reference}
      properties:
        id: {type: integer, readOnly: true}
        total: {type: number, minimum: 0, exclusiveMinimum: true}
        note: {type: string, nullable: true, description: For the customer.}
        part: {$ref: 'parts/common.yaml#/Part'}
    Code: {type: string, pattern: '^\d+$'}
