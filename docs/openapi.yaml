openapi: 3.1.0
info:
  title: klynge
  version: 0.1.0
  summary: Sorts search results and documents into named topics.
  description: >
    The endpoints of `klynge serve`, but for Carrot2's under /service, which carrot2.md describes.
    No request changes anything on the server or names a file on it.
  license: {name: MIT, identifier: MIT}
servers:
  - url: http://127.0.0.1:8080

paths:
  /api/cluster:
    post:
      operationId: cluster
      summary: Sort documents into topics, as `klynge cluster --format json` does
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/documents"
        - $ref: "#/components/parameters/timings"
        - $ref: "#/components/parameters/parameters"
      requestBody: {$ref: "#/components/requestBodies/Documents"}
      responses:
        "200": {$ref: "#/components/responses/Answer"}
        default: {$ref: "#/components/responses/Error"}

  /api/assign:
    post:
      operationId: assign
      summary: Place documents in the topics of the server's --model, as `klynge assign` does
      description: Of the parameters, `assign-all` and `fields` apply. 404 without a model.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/documents"
        - $ref: "#/components/parameters/timings"
        - $ref: "#/components/parameters/parameters"
      requestBody: {$ref: "#/components/requestBodies/Documents"}
      responses:
        "200": {$ref: "#/components/responses/Answer"}
        default: {$ref: "#/components/responses/Error"}

  /api/search:
    description: Both methods answer 404 on a server without an index.
    get:
      operationId: search
      summary: Search the server's --index and sort the hits, as `klynge search` does
      parameters:
        - {name: query, in: query, required: true, schema: {type: string}}
        - {name: top, in: query, schema: {$ref: "#/components/schemas/Top"}}
        - {name: text, in: query, schema: {$ref: "#/components/schemas/Text"}}
        - {name: snippet-length, in: query, schema: {$ref: "#/components/schemas/SnippetLength"}}
        - {name: match, in: query, schema: {$ref: "#/components/schemas/Match"}}
        - {name: ranking, in: query, schema: {$ref: "#/components/schemas/Ranking"}}
        - {name: no-cluster, in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/timings"
        - $ref: "#/components/parameters/parameters"
      responses:
        "200": {$ref: "#/components/responses/Hits"}
        default: {$ref: "#/components/responses/Error"}
    post:
      operationId: searchByBody
      summary: The same, with the query and options in the body
      parameters:
        - $ref: "#/components/parameters/timings"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [query]
              properties:
                query: {type: string}
                parameters:
                  $ref: "#/components/schemas/Parameters"
                  properties:
                    top: {$ref: "#/components/schemas/Top"}
                    text: {$ref: "#/components/schemas/Text"}
                    snippet-length: {$ref: "#/components/schemas/SnippetLength"}
                    match: {$ref: "#/components/schemas/Match"}
                    ranking: {$ref: "#/components/schemas/Ranking"}
                    no-cluster: {type: boolean}
            example: {query: jaguar, parameters: {top: 200, ban: ["* offer *"]}}
      responses:
        "200": {$ref: "#/components/responses/Hits"}
        default: {$ref: "#/components/responses/Error"}

  /api/info:
    get:
      operationId: info
      summary: What this server offers
      responses:
        "200":
          description: The version, what was named at start, the limits and the parameter table
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Info"}

  /health:
    get:
      operationId: health
      summary: Answers at once, however busy the server is
      responses:
        "200":
          description: The server is running
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: {const: ok}

components:
  parameters:
    name:
      name: name
      in: query
      description: >
        Makes the body a file's bytes, read as the command reads a file of this name, such as
        survey.csv or posts.jsonl.gz. For a name without a known extension the format is found from
        the content. `split`, `separator`, `header` and `encoding` then work as the command's options.
      schema: {type: string}
    documents:
      name: documents
      in: query
      description: Adds the documents as they were read, their `fields` and the `query` to the answer.
      schema: {type: boolean}
    timings:
      name: timings
      in: query
      description: Adds `ms` to the answer. Like every flag, it is also on when it has no value.
      schema: {type: boolean}
    parameters:
      name: parameters
      in: query
      description: >
        Any other name is a parameter, which outranks the body's: `algorithm=stc&stc.overlap=0.6`.
        A list takes one entry each time that it is named.
      style: form
      explode: true
      schema: {type: object}

  requestBodies:
    Documents:
      required: true
      content:
        application/json:
          schema:
            oneOf:
              - $ref: "#/components/schemas/Documents"
              - type: object
                required: [documents]
                properties:
                  query: {type: string}
                  documents: {$ref: "#/components/schemas/Documents"}
                  parameters: {$ref: "#/components/schemas/Parameters"}
          example:
            query: red kite
            documents: [red kite nesting sites, nesting sites of the red kite, windy beach]
            parameters: {algorithm: stc}
        application/octet-stream: {}

  responses:
    Answer:
      description: The topics, whose members are positions in the input, from 0
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Answer"}
    Hits:
      description: The hits and their topics, whose members are positions in `hits`
      content:
        application/json:
          schema:
            $ref: "#/components/schemas/Answer"
            required: [total, hits]
            properties:
              total: {type: integer, description: "How many documents match, shown or not"}
              hits: {type: array, items: {$ref: "#/components/schemas/Hit"}}
    Error:
      description: >
        400 for bad input, 403 for a foreign Host, 404, 405, 413 for a request past a limit,
        415 for an unknown Content-Encoding, 500, and 503 with Retry-After for overload
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}

  schemas:
    Documents:
      type: array
      items: {type: [string, object]}
    Parameters:
      type: object
      description: By the names in /api/info, and `fields`. They hold for this request only.
    Top: {type: integer, minimum: 1, default: 500}
    Text: {enum: [snippet, paragraphs, main, full], description: What is clustered of each hit}
    SnippetLength: {type: integer, minimum: 0, default: 320}
    Match: {enum: [all, any], default: all, description: How many of the words a hit must hold}
    Ranking: {enum: [bm25, cosine], default: bm25}
    Positions: {type: array, items: {type: integer, minimum: 0}}
    Strings: {type: array, items: {type: string}}

    Answer:
      type: object
      required: [clusters, unassigned]
      properties:
        clusters: {type: array, items: {$ref: "#/components/schemas/Cluster"}}
        unassigned: {$ref: "#/components/schemas/Positions"}
        ids: {$ref: "#/components/schemas/Strings"}
        ms: {type: number}
        notes:
          $ref: "#/components/schemas/Strings"
          description: What the command would print while reading the file, such as a skipped page
        query: {type: string}
        documents:
          type: array
          description: A field with several values is a list. Empty values are left out.
          items:
            type: object
            additionalProperties: {type: [string, array], items: {type: string}}
        plain:
          type: object
          description: By position, the text fields without markup of the documents that have any
          additionalProperties: {$ref: "#/components/schemas/Answer/properties/documents/items"}
        fields:
          type: object
          required: [text]
          properties:
            text: {$ref: "#/components/schemas/Strings"}
            all: {$ref: "#/components/schemas/Strings"}
            id: {type: string}
            url: {type: string}
            title: {type: string}
            own:
              type: object
              description: By position, the id, url and title fields of documents that use others
              additionalProperties: {type: object, additionalProperties: {type: string}}
            paths: {type: boolean, description: Some documents are told apart only by their `ids`}

    Cluster:
      type: object
      required: [labels, score, documents, strengths, clusters]
      properties:
        labels: {$ref: "#/components/schemas/Strings"}
        words: {$ref: "#/components/schemas/Strings"}
        score: {type: number}
        documents: {$ref: "#/components/schemas/Positions"}
        strengths: {type: array, items: {type: number, exclusiveMinimum: 0, maximum: 1}}
        clusters: {type: array, items: {$ref: "#/components/schemas/Cluster"}}

    Hit:
      type: object
      required: [id, snippet, highlights, score]
      properties:
        id: {type: string}
        url: {type: string}
        title: {type: string}
        snippet: {type: string, description: Plain text}
        highlights:
          type: array
          description: Pairs of start and end, in code points of the snippet
          items: {$ref: "#/components/schemas/Positions"}
        score: {type: number}

    Info:
      type: object
      required: [version, index, model, limits, parameters]
      properties:
        version: {type: string}
        index: {type: boolean, description: Whether /api/search works}
        model: {type: boolean, description: Whether /api/assign works}
        limits:
          type: object
          required: [bytes, documents, seconds]
          properties:
            bytes: {type: integer, description: "Of a body, also once it is unpacked"}
            documents: {type: integer}
            seconds: {type: number, description: Of work on one request}
        parameters:
          type: array
          items:
            type: object
            required: [name, type, default, meaning]
            properties:
              name: {type: string, description: "stc.overlap belongs to one algorithm, depth to all"}
              type: {enum: [flag, integer, real, choice, text, list]}
              default: {}
              least: {type: number}
              most: {type: number}
              choices: {$ref: "#/components/schemas/Strings"}
              meaning: {type: string}

    Error:
      type: object
      required: [type, message]
      properties:
        type: {enum: [BAD_REQUEST, UNHANDLED_ERROR]}
        message: {type: string, description: "The cause, for people"}
