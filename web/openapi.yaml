openapi: 3.1.0
info:
  title: archgrid
  version: "1"
  description: >
    An answer has every field of its schema, and later releases may add more. In a request, a missing field takes its
    default. Times are Unix milliseconds. A GET whose answer has an ETag takes it as If-None-Match, and then gives 304
    while the answer is the same.
servers:
  - url: .
security: [{}, {token: []}]
paths:
  /openapi.yaml:
    get:
      summary: This file
      responses:
        "200": {description: OK, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /projects:
    get:
      summary: The projects
      parameters:
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Projects"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /projects/{id}/matrix:
    get:
      summary: Each combination's latest result on a ref
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/ref"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Matrix"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /projects/{id}/tests:
    get:
      summary: Tests by combinations on a ref, failures first
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/ref"
        - $ref: "#/components/parameters/cell_offset"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/TestGrid"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /projects/{id}/measurements:
    get:
      summary: Measurements by combinations on a ref; first those that broke a rule, or moved
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/ref"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/cell_offset"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/MeasurementTable"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /projects/{id}/series:
    get:
      summary: One measurement over a ref's latest runs, with a line for each combination and model of card
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/ref"
        - $ref: "#/components/parameters/runs"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Series"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /projects/{id}/compare:
    get:
      summary: What differs between two runs or refs, most urgent first
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Comparison"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /projects/{id}/check:
    get:
      summary: Whether the project runs on a card
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/card"
        - $ref: "#/components/parameters/toolkit"
        - $ref: "#/components/parameters/driver"
        - $ref: "#/components/parameters/ref"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/CardAnswer"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs:
    get:
      summary: Runs, newest first
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/before"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Runs"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      summary: Start a run (role trigger)
      security: [{token: []}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/RunRequest"}}}}
      responses:
        "201": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}:
    get:
      summary: A run with its cells
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/wait_ms"
        - $ref: "#/components/parameters/after_revision"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/tests:
    get:
      summary: A run's tests by combinations, failures first
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/cell_offset"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/TestGrid"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/measurements:
    get:
      summary: A run's measurements by combinations
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/cell_offset"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/MeasurementTable"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/kernels:
    get:
      summary: The kernels that no cell of a run ran, or only the cells with some values
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/RunKernels"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/times:
    get:
      summary: Where a run's time went on each host
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/RunTimes"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/changes:
    get:
      summary: A run against its base
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/RunChanges"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/cancel:
    post:
      summary: Cancel a run (role trigger)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /reports:
    post:
      summary: Store a bundle's report as a contributed run, once (role upload)
      security: [{token: []}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/BundleReport"}}}}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/remove:
    post:
      summary: Remove the run of a report (role admin)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Refusal"}
  /runs/{id}/rerun:
    post:
      summary: Run it again (role trigger)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Rerun"}}}}
      responses:
        "201": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}:
    get:
      summary: A cell with its attempts
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/CellWithAttempts"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}/history:
    get:
      summary: The results of a cell's combination, or of one test in it, newest first
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/ref"
        - $ref: "#/components/parameters/test"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}/tests:
    get:
      summary: A cell's tests, failures first
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Tests"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}/measurements:
    get:
      summary: A cell's measurements, by name
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/CellMeasurements"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}/kernels:
    get:
      summary: The kernels that a cell has built or run, first those that never ran
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/CellKernels"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}/report:
    get:
      summary: Markdown for a bug tracker
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {description: OK, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}/outputs:
    get:
      summary: The files that a cell has kept, and what was left out
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Outputs"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}/output:
    get:
      summary: One of those files; offset and limit count bytes
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {text/plain: {}, image/*: {}, application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /cells/{id}/bisection:
    post:
      summary: Find the commit that has brought the cell's failure (role trigger)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Rerun"}}}}
      responses:
        "201": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Bisection"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    get:
      summary: The latest bisection whose cell_id is this cell
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/wait_ms"
        - $ref: "#/components/parameters/after_probes"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Bisection"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /troubles:
    get:
      summary: What keeps runs from starting or finishing, and the hosts and cards that have dropped out
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Troubles"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /trial-notices:
    post:
      summary: Send a trial message to every address (role admin)
      security: [{token: []}]
      responses:
        "201": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Notice"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /deliveries:
    get:
      summary: The messages to each address, newest first (role admin)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/notice"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Deliveries"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /attempts/{id}/log:
    get:
      summary: A log's bytes; offset and limit count bytes
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /attempts/{id}/lines:
    get:
      summary: A log's lines
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/line"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/LogLines"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /hosts:
    get:
      summary: The hosts
      parameters:
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Hosts"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      summary: Register a host (role agent)
      security: [{token: []}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Registration"}}}}
      responses:
        "204": {description: No content}
        default: {$ref: "#/components/responses/Refusal"}
  /fleet:
    get:
      summary: Current work, the queue, and what no host covers
      parameters:
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Fleet"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /identity:
    get:
      summary: The caller's own token
      security: [{token: []}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /tokens:
    get:
      summary: The tokens (role admin)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Tokens"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      summary: Make a token or an invitation (role admin)
      security: [{token: []}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
      responses:
        "201": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/NewToken"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /tokens/{id}/revoke:
    post:
      summary: End a token (role admin)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "204": {description: No content}
        default: {$ref: "#/components/responses/Refusal"}
  /admin-actions:
    get:
      summary: What admins have done, newest first (role admin)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/AdminActions"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /projects/{id}/privacy:
    post:
      summary: Make a project private or public (role admin)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Privacy"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Project"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /joins:
    post:
      summary: Exchange an invitation for a host's credential
      security: [{token: []}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/JoinRequest"}}}}
      responses:
        "201": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /host-states:
    post:
      summary: Pause, drain or resume a host, or end a card's quarantine (role admin, or the host's credential)
      security: [{token: []}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/HostStateChange"}}}}
      responses:
        "204": {description: No content}
        default: {$ref: "#/components/responses/Refusal"}
  /webhooks/github:
    post:
      summary: A delivery from GitHub, signed in X-Hub-Signature-256
      requestBody: {content: {application/json: {}, application/x-www-form-urlencoded: {}}}
      responses:
        "202": {description: The repository will be looked at}
        "204": {description: "Not a push, or a repeat"}
        default: {$ref: "#/components/responses/Refusal"}
  /retirements:
    post:
      summary: Forget a host or a card (role admin)
      security: [{token: []}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Retirement"}}}}
      responses:
        "204": {description: No content}
        default: {$ref: "#/components/responses/Refusal"}
  /claims:
    post:
      summary: Claim a cell (role agent)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/wait_ms"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Claim"}}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Assignment"}}}}
        "204": {description: No content}
        default: {$ref: "#/components/responses/Refusal"}
  /leases/{lease}/heartbeat:
    post:
      summary: Renew a lease (role agent)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/lease"
        - $ref: "#/components/parameters/wait_ms"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Heartbeat"}}}}
      responses:
        "204": {description: No content}
        default: {$ref: "#/components/responses/Refusal"}
  /leases/{lease}/log:
    post:
      summary: Add to a log; offset counts bytes (role agent)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/lease"
        - $ref: "#/components/parameters/offset"
      requestBody: {content: {application/octet-stream: {}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/LogLength"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /leases/{lease}/artifact:
    post:
      summary: Add up to 4 MiB to the artifact of a build; offset counts bytes (role agent)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/lease"
        - $ref: "#/components/parameters/offset"
      requestBody: {content: {application/octet-stream: {}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/ArtifactLength"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    get:
      summary: Up to 4 MiB of the artifact to test (role agent)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/lease"
        - $ref: "#/components/parameters/offset"
      responses:
        "200": {description: OK, content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /leases/{lease}/outputs:
    post:
      summary: Add up to 4 MiB to the bytes of an attempt's outputs; offset counts bytes (role agent)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/lease"
        - $ref: "#/components/parameters/offset"
      requestBody: {content: {application/octet-stream: {}}}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/OutputLength"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /leases/{lease}/report:
    post:
      summary: End an attempt (role agent)
      security: [{token: []}]
      parameters:
        - $ref: "#/components/parameters/lease"
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/AttemptReport"}}}}
      responses:
        "204": {description: No content}
        default: {$ref: "#/components/responses/Refusal"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Refusal:
      description: Nothing was changed.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  parameters:
    id:
      name: id
      in: path
      required: true
      schema: {type: integer}
    lease:
      name: lease
      in: path
      required: true
      schema: {type: string}
    offset:
      name: offset
      in: query
      schema: {type: integer}
      description: Where the page starts; an answer's next_offset is null on the last.
    limit:
      name: limit
      in: query
      schema: {type: integer}
      description: The size of a page.
    name:
      name: name
      in: query
      required: true
      schema: {type: string}
      description: The whole name of a measurement.
    runs:
      name: runs
      in: query
      schema: {type: integer}
      description: How many of the latest runs; 60 by default, and at most 1,000.
    ref:
      name: ref
      in: query
      schema: {type: string}
      description: A branch or tag, in full or short. The default is main or master, or else the one with the newest result.
    cell_offset:
      name: cell_offset
      in: query
      schema: {type: integer}
      description: Where the page of 24 cells starts.
    from:
      name: from
      in: query
      schema: {type: string}
      description: A run's id, or a branch or tag.
    to:
      name: to
      in: query
      schema: {type: string}
      description: A run's id, or a branch or tag.
    card:
      name: card
      in: query
      required: true
      schema: {type: string}
      description: A name in any spelling, such as RTX 5070 Ti or h100_sxm, or a capability.
    toolkit:
      name: toolkit
      in: query
      schema: {type: string}
      description: A CUDA version.
    driver:
      name: driver
      in: query
      schema: {type: string}
      description: A driver version.
    project:
      name: project
      in: query
      schema: {type: integer}
      description: A project's id.
    before:
      name: before
      in: query
      schema: {type: integer}
      description: Only runs with a lower id.
    wait_ms:
      name: wait_ms
      in: query
      schema: {type: integer}
      description: Makes the request a long poll.
    after_revision:
      name: after_revision
      in: query
      schema: {type: integer}
      description: With wait_ms, answer once the revision is above this.
    after_probes:
      name: after_probes
      in: query
      schema: {type: integer}
      description: With wait_ms, answer once there is an outcome, or there are more probes than this.
    path:
      name: path
      in: query
      required: true
      schema: {type: string}
      description: A file's path in the source.
    notice:
      name: notice
      in: query
      schema: {type: integer}
      description: A notice's id.
    test:
      name: test
      in: query
      schema: {type: string}
      description: A test's name.
    line:
      name: line
      in: query
      schema: {type: integer}
      description: The first line. The default is just before the first error of a failed attempt, and otherwise the last page.
    search:
      name: search
      in: query
      schema: {type: string}
      description: Only lines, or names, that hold this text, in any case.
  schemas:
    Values: {type: object, additionalProperties: {type: string}}
    CellState:
      enum: [queued, building, testing, passed, failed, build-failed, wrong-binary, built, unsupported, unavailable,
        error, cancelled]
    Verdict:
      enum: [failed, incomplete, built, passed]
    Phase:
      enum: [build, test]
    TestStatus:
      enum: [crashed, timed-out, failed, flaky, skipped, passed]
    Cause:
      enum: [arch-not-in-binary, arch-unknown-to-toolkit, arch-feature-unsupported, driver-too-old, driver-broken,
        no-device, host-compiler-unsupported, toolkit-api-removed, library-missing, library-mismatch,
        library-call-failed, launch-resources, out-of-memory, illegal-memory-access, device-assert, hardware-fault,
        wrong-toolkit, wrong-result, gpu-not-used, launch-lost, arch-not-set, kernel-timeout, wrong-compiler,
        toolkit-not-found, toolkit-too-old, compiler-crashed]
    LoadVerdict:
      enum: [native, jit, unknown, partial, driver-too-old, no-code]
    Trust:
      enum: [trusted, fork, contributed]
    SourceKind:
      enum: [commit, bundled, snapshot]
    HostState:
      enum: [active, draining, paused]
    Role:
      enum: [admin, agent, trigger, upload, read]
    CardState:
      enum: [ready, missing, paused, quarantined]
    ChangeKind:
      enum: [broken, fixed, still-failing, changed, added, removed]
    Answer:
      enum: ["yes", probably, partly, "no", unknown]
    Basis:
      enum: [tested, rehearsed, inferred, unknown]
    RehearseMode:
      enum: ["off", "on", warn]
    RehearsalOutcome:
      enum: [passed, failed, inconclusive]
    Error:
      type: object
      properties:
        error: {type: string}
    Project:
      type: object
      properties:
        id: {type: integer}
        repository: {type: string}
        name: {type: string}
        is_private: {type: boolean}
        matrix_path: {type: string}
    Projects:
      type: object
      properties:
        projects: {type: array, items: {$ref: "#/components/schemas/Project"}}
        next_offset: {type: [integer, "null"]}
    Card:
      type: object
      properties:
        uuid: {type: string}
        name: {type: string}
        capability: {type: string}
        memory_mib: {type: integer}
        device_file: {type: string}
        parent_uuid: {type: string, description: "Of the card that this is a MIG instance of"}
        access_files: {type: array, items: {type: string}}
    Quarantine:
      type: object
      properties:
        id: {type: string}
        uuid: {type: string}
        reason: {type: string}
    DriverReport:
      type: object
      properties:
        cuda_version: {type: string, description: "The newest that its libcuda supports, if that says"}
        version: {type: string}
        problem: {type: string}
        cards: {type: array, items: {$ref: "#/components/schemas/Card"}}
        has_unread_card: {type: boolean, description: "The problem hides a card that is there"}
    Toolkit:
      type: object
      properties:
        ptx_version: {type: string, description: "Only of a release newer than archgrid's tables"}
        version: {type: string}
        nvcc: {type: string}
        root: {type: string}
        origin: {type: string}
        capabilities: {type: array, items: {type: string}}
        library_folders: {type: array, items: {type: string}}
        libraries: {type: array, items: {type: string}}
        cuquantum_root: {type: string}
        cutensor_root: {type: string}
        cupti: {type: string}
    Inventory:
      type: object
      properties:
        driver: {$ref: "#/components/schemas/DriverReport"}
        toolkits: {type: array, items: {$ref: "#/components/schemas/Toolkit"}}
        labels: {type: array, items: {type: string}}
        allowed_repositories: {type: array, items: {type: string}}
        suites: {$ref: "#/components/schemas/Values"}
        allows_forks: {type: boolean}
        scope: {type: array, items: {type: string}}
        quarantines: {type: array, items: {$ref: "#/components/schemas/Quarantine"}}
        problem: {type: string, description: "Why the host takes no work for now"}
        work_root: {type: string}
        carried_builds: {enum: ["off", projects, all]}
        can_rehearse: {type: boolean}
        can_set_up: {type: boolean}
        can_measure: {type: boolean}
        compilers:
          type: array
          items:
            type: object
            properties:
              family: {enum: [gcc, clang]}
              version: {type: string}
              path: {type: string}
        allowed_images: {type: array, items: {type: string}}
        container_runtime: {enum: [podman, docker, apptainer, null]}
        platform: {$ref: "#/components/schemas/Platform"}
    RememberedCard:
      type: object
      properties:
        reason: {type: string, description: "Of a quarantine"}
        card: {$ref: "#/components/schemas/Card"}
        state: {$ref: "#/components/schemas/CardState"}
    Host:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        release: {type: string}
        online: {type: boolean}
        state: {$ref: "#/components/schemas/HostState"}
        inventory: {$ref: "#/components/schemas/Inventory"}
        cards: {type: array, items: {$ref: "#/components/schemas/RememberedCard"}}
    Hosts:
      type: object
      properties:
        hosts: {type: array, items: {$ref: "#/components/schemas/Host"}}
        next_offset: {type: [integer, "null"]}
    ModuleCounts:
      type: object
      properties:
        total: {type: integer}
        native: {type: integer}
        jit: {type: integer}
        driver_too_old: {type: integer}
        no_code: {type: integer}
        unknown: {type: integer}
    InspectedBinary:
      type: object
      properties:
        path: {type: string}
        targets: {type: array, items: {type: string}}
        toolkits: {type: array, items: {type: string}}
        verdict: {oneOf: [{$ref: "#/components/schemas/LoadVerdict"}, {type: "null"}]}
        modules: {$ref: "#/components/schemas/ModuleCounts"}
        uniform: {type: boolean}
        needed_driver: {type: string}
        needs_unknown_driver: {type: boolean, description: "It needs a driver newer than archgrid's tables"}
    Cpu: {enum: [x86_64, aarch64]}
    Platform:
      type: object
      properties:
        cpu: {$ref: "#/components/schemas/Cpu"}
        glibc: {type: string, description: "Its version; empty if it is unknown"}
    Evidence:
      type: object
      properties:
        arch: {type: string}
        toolkit: {type: string}
        nvcc: {type: string}
        host_compiler: {type: string}
        image:
          type: [object, "null"]
          properties:
            name: {type: string}
            digest: {type: string}
            runtime: {enum: [podman, docker, apptainer]}
            system: {type: string}
            has_toolkit: {type: boolean}
        platform: {oneOf: [{$ref: "#/components/schemas/Platform"}, {type: "null"}]}
        driver: {type: string}
        cards: {type: array, items: {$ref: "#/components/schemas/Card"}}
        binaries: {type: array, items: {$ref: "#/components/schemas/InspectedBinary"}}
        jit: {type: boolean}
        artifact: {type: string, description: "The SHA-256 of the build, if it was carried"}
        reused_build_at_ms: {type: [integer, "null"], description: "When the build was made, if that was for an earlier cell"}
        was_card_shared: {type: boolean}
        libraries: {type: array, items: {type: string}}
    CardWork:
      type: object
      properties:
        uuid: {type: string}
        launches: {type: integer}
        peak_memory_bytes: {type: integer}
    RefusedLaunch:
      type: object
      properties:
        kernel: {type: string}
        reason: {type: string}
        launches: {type: integer}
        was_read: {type: boolean}
    GpuWork:
      type: object
      properties:
        witnessed: {type: boolean, description: The tests were seen to work on their cards.}
        is_idle: {type: boolean, description: "They were shown not to. With neither, archgrid cannot tell."}
        reason: {type: string, description: "Why they were not witnessed, or why the counts may be too low."}
        launches: {type: integer}
        copies: {type: integer}
        kernels_run: {type: integer, description: Of those that were built.}
        kernels_built: {type: integer}
        other_kernels_run: {type: integer, description: "From libraries, or compiled at run time."}
        peak_memory_bytes: {type: integer, description: The most that one process held on one card.}
        cards: {type: array, items: {$ref: "#/components/schemas/CardWork"}}
        refusals: {type: array, items: {$ref: "#/components/schemas/RefusedLaunch"}}
        tests_without_kernel: {type: integer}
        first_tests_without_kernel: {type: array, items: {type: string}}
    LaunchShape:
      type: object
      properties:
        grid: {type: array, items: {type: integer}, minItems: 3, maxItems: 3}
        block: {type: array, items: {type: integer}, minItems: 3, maxItems: 3}
    KernelUse:
      type: object
      properties:
        name: {type: string}
        family: {type: string, description: The name without template arguments and parameters.}
        was_built: {type: boolean}
        launches: {type: integer}
        smallest: {$ref: "#/components/schemas/LaunchShape"}
        largest: {$ref: "#/components/schemas/LaunchShape"}
        registers: {type: integer}
        static_shared_bytes: {type: integer}
        dynamic_shared_bytes: {type: integer}
    CellKernels:
      type: object
      properties:
        kernels: {type: array, items: {$ref: "#/components/schemas/KernelUse"}}
        next_offset: {type: [integer, "null"]}
    Number: {oneOf: [{type: number}, {enum: [nan, inf, -inf]}]}
    BreachKind: {enum: [slower, differs, missing]}
    Measurement:
      type: object
      properties:
        name: {type: string}
        value: {$ref: "#/components/schemas/Number"}
        unit: {type: string}
    CellMeasurements:
      type: object
      properties:
        measurements: {type: array, items: {$ref: "#/components/schemas/Measurement"}}
        next_offset: {type: [integer, "null"]}
    Breach:
      type: object
      properties:
        kind: {$ref: "#/components/schemas/BreachKind"}
        action: {enum: [fail, warn]}
        name: {type: string}
        summary: {type: string}
    Movement:
      type: object
      properties:
        name: {type: string}
        is_test: {type: boolean}
        before: {type: number}
        after: {type: number}
        unit: {type: string}
    MeasureChecks:
      type: object
      properties:
        count: {type: integer}
        breaches: {type: array, items: {$ref: "#/components/schemas/Breach"}}
        moved: {type: array, items: {$ref: "#/components/schemas/Movement"}}
        unchecked: {type: array, items: {type: string}}
        was_compared: {type: boolean}
        was_timed: {type: boolean}
    MeasurementColumn:
      type: object
      properties:
        id: {type: integer}
        run_id: {type: integer}
        values: {$ref: "#/components/schemas/Values"}
        measured_on: {type: string}
        why_timings_do_not_count: {type: string}
    MeasuredValue:
      type: object
      properties:
        value: {$ref: "#/components/schemas/Number"}
        unit: {type: string}
        is_slower: {type: boolean}
    MeasurementRow:
      type: object
      properties:
        name: {type: string}
        values: {type: array, items: {oneOf: [{$ref: "#/components/schemas/MeasuredValue"}, {type: "null"}]}}
        differing_digit: {type: [integer, "null"]}
        breach: {oneOf: [{$ref: "#/components/schemas/BreachKind"}, {type: "null"}]}
    MeasurementTable:
      type: object
      properties:
        cells: {type: array, items: {$ref: "#/components/schemas/MeasurementColumn"}}
        measurements: {type: array, items: {$ref: "#/components/schemas/MeasurementRow"}}
        next_offset: {type: [integer, "null"]}
        next_cell_offset: {type: [integer, "null"]}
    SeriesPoint:
      type: object
      properties:
        cell_id: {type: integer}
        run_id: {type: integer}
        digest: {type: string}
        value: {$ref: "#/components/schemas/Number"}
        level: {type: [number, "null"]}
        noise: {type: [number, "null"], description: "0.02 is about 2%"}
        is_slower: {type: boolean}
        driver: {type: string}
        toolkit: {type: string}
        changes: {type: array, items: {type: string}}
    SeriesLine:
      type: object
      properties:
        values: {$ref: "#/components/schemas/Values"}
        measured_on: {type: string}
        points: {type: array, items: {$ref: "#/components/schemas/SeriesPoint"}}
    Series:
      type: object
      properties:
        name: {type: string}
        unit: {type: string}
        ref: {type: string}
        is_timing: {type: boolean}
        lines: {type: array, items: {$ref: "#/components/schemas/SeriesLine"}}
        next_offset: {type: [integer, "null"]}
    SoughtSlowdown:
      type: object
      properties:
        name: {type: string}
        unit: {type: string}
        measured_on: {type: string}
        better: {enum: [lower, higher]}
        boundary: {type: number}
    RunKernel:
      type: object
      properties:
        name: {type: string}
        family: {type: string}
        was_built: {type: boolean}
        cell_ids: {type: array, items: {type: integer}, description: The cells that ran it.}
        only_with: {type: string, description: "Such as cuquantum=off; empty if no cell ran it."}
    RunKernels:
      type: object
      properties:
        kernels: {type: array, items: {$ref: "#/components/schemas/RunKernel"}}
        kernels_built: {type: integer}
        kernels_run: {type: integer}
        witnessed_cells: {type: integer}
        uncertain_cells: {type: integer, description: Those that may have run more than the witness saw.}
        next_offset: {type: [integer, "null"]}
    Outcome:
      type: object
      properties:
        state: {$ref: "#/components/schemas/CellState"}
        reason: {type: string}
        cause: {oneOf: [{$ref: "#/components/schemas/Cause"}, {type: "null"}]}
        fix: {type: string}
        excerpt: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        evidence: {$ref: "#/components/schemas/Evidence"}
        gpu_work: {$ref: "#/components/schemas/GpuWork"}
        rehearsal: {oneOf: [{$ref: "#/components/schemas/Rehearsal"}, {type: "null"}]}
    Rehearsal:
      type: object
      description: The tests of a cell that stays `built`, on a card that stood in for its own.
      properties:
        outcome: {$ref: "#/components/schemas/RehearsalOutcome"}
        card: {type: string, description: The one that ran them; empty if it came to none.}
        driver: {type: string}
        target: {type: string}
        model: {type: string, description: The card whose memory and multiprocessors were the limits.}
        tests:
          type: object
          properties:
            passed: {type: integer}
            failed: {type: integer}
            skipped: {type: integer}
            inconclusive: {type: integer}
            limits_alone: {type: integer, description: Those of all these that were told the real capability.}
        cause: {oneOf: [{$ref: "#/components/schemas/Cause"}, {type: "null"}]}
        reason: {type: string, description: Why it did not pass.}
        fix: {type: string}
        excerpt: {type: array, items: {type: string}}
        is_advisory: {type: boolean, description: "Only code that compiles at run time has failed, which fails no run."}
        depends_on_model: {type: boolean, description: It has failed for memory or multiprocessors.}
        findings:
          type: array
          description: The first 50 tests that failed or were inconclusive, failures first.
          items:
            type: object
            properties:
              test: {type: string}
              outcome: {$ref: "#/components/schemas/RehearsalOutcome"}
              cause: {oneOf: [{$ref: "#/components/schemas/Cause"}, {type: "null"}]}
              reason: {type: string}
        kernels_run: {type: integer}
        peak_memory_bytes: {type: integer, description: What one process needed on one card.}
        too_small: {type: array, items: {type: string}, description: The target's models that have less.}
    Demand:
      type: object
      properties:
        arch: {type: string}
        gpu: {type: string}
        toolkit: {type: string}
        driver: {type: string}
        needs: {type: array, items: {type: string}}
        gpus: {type: integer}
        has_tests: {type: boolean}
        is_carried: {type: boolean}
        cpu: {oneOf: [{$ref: "#/components/schemas/Cpu"}, {type: "null"}]}
        witness: {enum: ["on", strict, warn, "off"]}
        rehearse: {$ref: "#/components/schemas/RehearseMode"}
        compiler: {type: [string, "null"]}
        image: {type: string}
        has_setup: {type: boolean}
        has_measure: {type: boolean}
        gpu_model: {type: string}
        build: {oneOf: [{$ref: "#/components/schemas/CarriedBuild"}, {type: "null"}]}
    Expectation:
      type: object
      properties:
        where: {$ref: "#/components/schemas/Values"}
        test: {type: string}
        cause: {oneOf: [{$ref: "#/components/schemas/Cause"}, {type: "null"}]}
        reason: {type: string}
    TestCounts:
      type: object
      properties:
        passed: {type: integer}
        failed: {type: integer}
        skipped: {type: integer}
        flaky: {type: integer}
    TestResult:
      type: object
      properties:
        name: {type: string}
        status: {$ref: "#/components/schemas/TestStatus"}
        duration_ms: {type: integer}
        message: {type: string}
        cause: {oneOf: [{$ref: "#/components/schemas/Cause"}, {type: "null"}]}
        ran_kernel: {type: [boolean, "null"]}
    Tests:
      type: object
      properties:
        tests: {type: array, items: {$ref: "#/components/schemas/TestResult"}}
        next_offset: {type: [integer, "null"]}
    Cell:
      type: object
      allOf: [{$ref: "#/components/schemas/Outcome"}]
      properties:
        id: {type: integer}
        run_id: {type: integer}
        values: {$ref: "#/components/schemas/Values"}
        demand: {$ref: "#/components/schemas/Demand"}
        required: {type: boolean}
        expectations: {type: array, items: {$ref: "#/components/schemas/Expectation"}}
        expected: {type: boolean}
        broken_expectation: {type: string}
        tests: {$ref: "#/components/schemas/TestCounts"}
        failed_tests: {type: array, items: {type: string}}
        host: {type: string}
        reproduce: {type: string}
        measure: {$ref: "#/components/schemas/MeasureChecks"}
        finished_at_ms: {type: [integer, "null"]}
    Attempt:
      type: object
      properties:
        id: {type: integer}
        cell_id: {type: integer}
        phase: {$ref: "#/components/schemas/Phase"}
        host: {type: string}
        outcome: {oneOf: [{$ref: "#/components/schemas/Outcome"}, {type: "null"}]}
        log_bytes: {type: integer}
        started_at_ms: {type: [integer, "null"]}
        finished_at_ms: {type: [integer, "null"]}
    CellWithAttempts:
      type: object
      allOf: [{$ref: "#/components/schemas/Cell"}]
      properties:
        attempts: {type: array, items: {$ref: "#/components/schemas/Attempt"}}
    Source:
      type: object
      properties:
        kind: {$ref: "#/components/schemas/SourceKind"}
        repository: {type: string}
        digest: {type: string}
        matrix_path: {type: string}
    Provenance:
      type: object
      properties:
        ref: {type: string}
        base: {type: string}
        pull_request: {type: [integer, "null"]}
        dirty: {type: boolean}
        bisection_id: {type: [integer, "null"], description: Of which the run is a probe. A request cannot set it.}
        trust: {$ref: "#/components/schemas/Trust"}
    Selection:
      type: object
      properties:
        only: {type: array, items: {type: string}}
        arch: {type: string}
        subset: {type: string}
        no_reuse: {type: boolean, description: "Hosts compile everything anew"}
        rehearse: {oneOf: [{$ref: "#/components/schemas/RehearseMode"}, {type: "null"}]}
    GuiltyAxis:
      type: object
      properties:
        phase: {$ref: "#/components/schemas/Phase"}
        conditions: {type: array, items: {type: string}}
        summary: {type: string}
    RunHeading:
      type: object
      properties:
        id: {type: integer}
        revision: {type: integer}
        project: {$ref: "#/components/schemas/Project"}
        source: {$ref: "#/components/schemas/Source"}
        provenance: {$ref: "#/components/schemas/Provenance"}
        selection: {$ref: "#/components/schemas/Selection"}
        local: {type: boolean}
        keys: {type: array, items: {type: string}}
        verdict: {oneOf: [{$ref: "#/components/schemas/Verdict"}, {type: "null"}]}
        created_at_ms: {type: integer}
        finished_at_ms: {type: [integer, "null"]}
    Run:
      type: object
      allOf: [{$ref: "#/components/schemas/RunHeading"}]
      properties:
        summary: {type: string}
        problems: {type: array, items: {type: string}}
        unchecked: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        guilty_axes: {type: array, items: {$ref: "#/components/schemas/GuiltyAxis"}}
        cells: {type: array, items: {$ref: "#/components/schemas/Cell"}}
    Runs:
      type: object
      properties:
        runs: {type: array, items: {$ref: "#/components/schemas/RunHeading"}}
    BusyTime:
      type: object
      description: Time in which several cells were at this kind of work counts once
      properties:
        total_ms: {type: integer}
        spans:
          type: array
          description: From the start of the run
          items: {type: object, properties: {start_ms: {type: integer}, end_ms: {type: integer}}}
    HostTime:
      type: object
      properties:
        host: {type: string}
        end_ms: {type: integer, description: "From the start of the run to the end of this host's last work for it"}
        queue_ms: {type: integer, description: "The part of that in which it did nothing for the run"}
        build: {$ref: "#/components/schemas/BusyTime"}
        card: {$ref: "#/components/schemas/BusyTime"}
        tests_without_card: {$ref: "#/components/schemas/BusyTime"}
    RunTimes:
      type: object
      properties:
        hosts: {type: array, items: {$ref: "#/components/schemas/HostTime"}}
    MatrixEntry:
      type: object
      properties:
        digest: {type: string, description: "The commit of `cell`, or the SHA-256 of its files"}
        is_behind: {type: boolean, description: "That is not the matrix's own `digest`"}
        cell: {$ref: "#/components/schemas/Cell"}
        newer: {oneOf: [{$ref: "#/components/schemas/Cell"}, {type: "null"}]}
    Matrix:
      type: object
      properties:
        project: {$ref: "#/components/schemas/Project"}
        ref: {type: string}
        refs: {type: array, items: {type: string}}
        digest: {type: string, description: "The latest commit with a result. `guilty_axes` come from it alone"}
        local: {type: boolean}
        keys: {type: array, items: {type: string}}
        summary: {type: string}
        sentence: {type: string}
        guilty_axes: {type: array, items: {$ref: "#/components/schemas/GuiltyAxis"}}
        entries: {type: array, items: {$ref: "#/components/schemas/MatrixEntry"}}
        contributed: {type: array, items: {$ref: "#/components/schemas/Cell"}}
        next_offset: {type: [integer, "null"]}
    TestGridColumn:
      type: object
      properties:
        id: {type: integer}
        values: {$ref: "#/components/schemas/Values"}
    TestGridRow:
      type: object
      properties:
        name: {type: string}
        statuses: {type: array, items: {oneOf: [{$ref: "#/components/schemas/TestStatus"}, {type: "null"}]}}
    TestGrid:
      type: object
      properties:
        cells: {type: array, items: {$ref: "#/components/schemas/TestGridColumn"}}
        tests: {type: array, items: {$ref: "#/components/schemas/TestGridRow"}}
        next_cell_offset: {type: [integer, "null"]}
        next_offset: {type: [integer, "null"]}
    HostChange:
      type: object
      properties:
        what: {type: string}
        before: {type: string}
        after: {type: string}
    Change:
      type: object
      properties:
        kind: {$ref: "#/components/schemas/ChangeKind"}
        values: {$ref: "#/components/schemas/Values"}
        before: {oneOf: [{$ref: "#/components/schemas/Cell"}, {type: "null"}]}
        after: {oneOf: [{$ref: "#/components/schemas/Cell"}, {type: "null"}]}
        broken_tests: {type: array, items: {type: string}}
        fixed_tests: {type: array, items: {type: string}}
        host_changes: {type: array, items: {$ref: "#/components/schemas/HostChange"}}
        moved: {type: array, items: {$ref: "#/components/schemas/Movement"}}
    ChangeCounts:
      type: object
      properties:
        broken: {type: integer}
        fixed: {type: integer}
        still-failing: {type: integer}
        changed: {type: integer}
        added: {type: integer}
        removed: {type: integer}
        same: {type: integer}
    Comparison:
      type: object
      properties:
        counts: {$ref: "#/components/schemas/ChangeCounts"}
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        next_offset: {type: [integer, "null"]}
    RunChanges:
      type: object
      allOf: [{$ref: "#/components/schemas/Comparison"}]
      properties:
        base: {type: string}
    CardFinding:
      type: object
      properties:
        cell_id: {type: integer}
        values: {$ref: "#/components/schemas/Values"}
        answer: {$ref: "#/components/schemas/Answer"}
        basis: {$ref: "#/components/schemas/Basis"}
        reason: {type: string}
        witnessed: {type: boolean}
    CardAnswer:
      type: object
      properties:
        gpu: {type: string}
        answer: {$ref: "#/components/schemas/Answer"}
        basis: {$ref: "#/components/schemas/Basis"}
        reason: {type: string}
        notes: {type: array, items: {type: string}}
        not_tested: {type: array, items: {type: string}, description: "What a `yes` does not cover"}
        flags: {type: array, items: {type: string}}
        flags_cell_id: {type: [integer, "null"]}
        findings: {type: array, items: {$ref: "#/components/schemas/CardFinding"}}
        next_offset: {type: [integer, "null"]}
    HistoryPoint:
      type: object
      properties:
        cell: {$ref: "#/components/schemas/Cell"}
        digest: {type: string}
        test: {oneOf: [{$ref: "#/components/schemas/TestResult"}, {type: "null"}]}
        duration_ms: {type: [integer, "null"]}
        subject: {type: string, description: "Of the commit, if an agent has listed it"}
        author: {type: string}
    Regression:
      type: object
      properties:
        last_good: {oneOf: [{$ref: "#/components/schemas/HistoryPoint"}, {type: "null"}]}
        first_bad: {$ref: "#/components/schemas/HistoryPoint"}
        fixed: {oneOf: [{$ref: "#/components/schemas/HistoryPoint"}, {type: "null"}]}
        host_changes: {type: array, items: {$ref: "#/components/schemas/HostChange"}}
        untested_commits: {type: [integer, "null"], description: Between last_good and first_bad; null if that is not known.}
        bisection: {oneOf: [{$ref: "#/components/schemas/Bisection"}, {type: "null"}]}
    Commit:
      type: object
      properties:
        id: {type: string}
        parents: {type: array, items: {type: string}}
        subject: {type: string}
        author: {type: string}
    Probe:
      type: object
      properties:
        cell_id: {type: integer}
        run_id: {type: integer}
        commit: {type: string}
        state: {$ref: "#/components/schemas/CellState"}
        result: {enum: [good, bad, unclear, missed, null]}
    Bisection:
      type: object
      properties:
        id: {type: integer}
        cell_id: {type: integer, description: "The first result that has the failure, which may be earlier than the cell that was named"}
        good_cell_id: {type: integer}
        slowdown: {oneOf: [{$ref: "#/components/schemas/SoughtSlowdown"}, {type: "null"}]}
        good: {type: string}
        bad: {type: string}
        tests: {type: array, items: {type: string}, description: Those whose failure is sought.}
        outcome: {enum: [found, candidates, environment, inconclusive, null]}
        first_bad: {type: [string, "null"], description: The commit that was found.}
        candidates: {type: array, items: {type: string}, description: "The commits that are not ruled out, oldest first"}
        commits: {type: array, items: {$ref: "#/components/schemas/Commit"}, description: The same with their subjects and authors.}
        host_changes: {type: array, items: {$ref: "#/components/schemas/HostChange"}}
        summary: {type: string}
        probes: {type: array, items: {$ref: "#/components/schemas/Probe"}}
        created_at_ms: {type: integer}
        finished_at_ms: {type: [integer, "null"]}
    OutputFile:
      type: object
      properties:
        path: {type: string}
        bytes: {type: integer}
        sha256: {type: string}
        kind: {enum: [binary, text, png, jpeg, gif, webp]}
    Outputs:
      type: object
      properties:
        files: {type: array, items: {$ref: "#/components/schemas/OutputFile"}}
        left_out: {type: array, items: {type: string}}
    OutputLength:
      type: object
      properties:
        output_bytes: {type: integer}
    Notice:
      type: object
      description: A JSON webhook gets this too, with the page's full address as `url`.
      properties:
        id: {type: integer}
        kind: {enum: [broken, mended, bisected, bad-matrix, not-started, not-finished, dropped-out, recovered, trial]}
        title: {type: string}
        body: {type: string}
        path: {type: string, description: Of its page.}
        project_id: {type: [integer, "null"]}
        repository: {type: string}
        matrix_path: {type: string}
        ref: {type: string}
        host: {type: string}
        is_open: {type: boolean, description: It is a trouble that lasts.}
        created_at_ms: {type: integer}
        updated_at_ms: {type: integer}
    Troubles:
      type: object
      properties:
        troubles: {type: array, items: {$ref: "#/components/schemas/Notice"}}
    Delivery:
      type: object
      properties:
        notice_id: {type: integer}
        recipient: {type: string}
        state: {enum: [pending, sent, failed]}
        problem: {type: string, description: Of the last try.}
    Deliveries:
      type: object
      properties:
        deliveries: {type: array, items: {$ref: "#/components/schemas/Delivery"}}
        is_complete: {type: boolean, description: False while the notice has yet to be given its addresses.}
    Flakiness:
      type: object
      properties:
        runs: {type: integer}
        passed_on_retry: {type: integer}
        commits_with_both_results: {type: integer}
    History:
      type: object
      properties:
        project: {$ref: "#/components/schemas/Project"}
        values: {$ref: "#/components/schemas/Values"}
        keys: {type: array, items: {type: string}}
        ref: {type: string}
        local: {type: boolean}
        test: {type: string}
        regression: {oneOf: [{$ref: "#/components/schemas/Regression"}, {type: "null"}]}
        flakiness: {$ref: "#/components/schemas/Flakiness"}
        points: {type: array, items: {$ref: "#/components/schemas/HistoryPoint"}}
        next_offset: {type: [integer, "null"]}
    LogLine:
      type: object
      properties:
        number: {type: integer}
        text: {type: string}
    LogLines:
      type: object
      properties:
        attempt: {$ref: "#/components/schemas/Attempt"}
        line_count: {type: integer}
        first_error_line: {type: [integer, "null"]}
        first_line: {type: integer}
        next_line: {type: [integer, "null"]}
        lines: {type: array, items: {$ref: "#/components/schemas/LogLine"}}
    Work:
      type: object
      properties:
        host: {type: string}
        run_id: {type: integer}
        cell_id: {type: integer}
        values: {$ref: "#/components/schemas/Values"}
        phase: {$ref: "#/components/schemas/Phase"}
        started_at_ms: {type: integer}
    QueuedGroup:
      type: object
      properties:
        run_id: {type: integer}
        first_cell_id: {type: integer}
        values: {$ref: "#/components/schemas/Values"}
        cell_count: {type: integer}
        reason: {type: string}
    Uncovered:
      type: object
      properties:
        project: {$ref: "#/components/schemas/Project"}
        reason: {type: string}
        combinations: {type: array, items: {$ref: "#/components/schemas/Values"}}
    Fleet:
      type: object
      properties:
        work: {type: array, items: {$ref: "#/components/schemas/Work"}}
        queue: {type: array, items: {$ref: "#/components/schemas/QueuedGroup"}}
        uncovered: {type: array, items: {$ref: "#/components/schemas/Uncovered"}}
        next_offset: {type: [integer, "null"]}
    RunRequest:
      type: object
      properties:
        request_id: {type: string}
        source: {$ref: "#/components/schemas/Source"}
        matrix_text: {type: string}
        selection: {$ref: "#/components/schemas/Selection"}
        provenance: {$ref: "#/components/schemas/Provenance"}
        supersedes: {type: boolean}
        github:
          type: object
          properties:
            workflow_run: {type: integer}
            head_commit: {type: string}
            approver: {type: string}
            is_routine: {type: boolean, description: "It repeats a commit on a schedule, so GitHub hears only of a change"}
    Rerun:
      type: object
      properties:
        request_id: {type: string}
    Retirement:
      type: object
      properties:
        name: {type: string}
    Registration:
      type: object
      properties:
        protocol: {type: integer}
        host: {type: string}
        agent_id: {type: string}
        release: {type: string}
        inventory: {$ref: "#/components/schemas/Inventory"}
    Claim:
      type: object
      properties:
        protocol: {type: integer}
        host: {type: string}
        agent_id: {type: string}
        claim_id: {type: string}
        phase: {$ref: "#/components/schemas/Phase"}
        busy_capabilities: {type: array, items: {type: string}}
        held_cells: {type: array, items: {type: integer}}
        builds_ahead: {type: string, enum: [never, for-busy-cards, always]}
    Heartbeat:
      type: object
      properties:
        waiting: {type: string, description: "What the cell waits for; empty once it goes on"}
    Assignment:
      type: object
      properties:
        run_id: {type: integer}
        cell_id: {type: integer}
        source: {$ref: "#/components/schemas/Source"}
        trust: {$ref: "#/components/schemas/Trust"}
        matrix_digest: {type: string}
        matrix_text: {type: string}
        selection: {$ref: "#/components/schemas/Selection"}
        values: {$ref: "#/components/schemas/Values"}
        gpu: {type: string}
        build_lease: {type: string}
        test_lease: {type: string}
        lease_ms: {type: integer}
        lifted_quarantines: {type: array, items: {type: string}}
        makes_artifact: {type: boolean}
        ref: {type: string}
        earlier_commits: {type: array, items: {type: string}}
        is_retry: {type: boolean, description: "An earlier try has ended in `error`"}
        commit_query:
          type: [object, "null"]
          description: Asks for the history of tip, without that of the known commits.
          properties:
            tip: {type: string}
            known: {type: array, items: {type: string}}
            limit: {type: integer}
        probe:
          type: [object, "null"]
          description: For a bisection. The agent uses the commit's own matrix file.
          properties:
            only_tests: {type: array, items: {type: string}}
        artifact: {oneOf: [{$ref: "#/components/schemas/Artifact"}, {type: "null"}]}
    Archive:
      type: object
      properties:
        sha256: {type: string}
        bytes: {type: integer}
        unpacked_bytes: {type: integer}
    BuildRecord:
      type: object
      properties:
        ptx_version: {type: string}
        needed_glibc: {type: string}
        measurements: {type: array, items: {$ref: "#/components/schemas/Measurement"}}
        evidence: {$ref: "#/components/schemas/Evidence"}
        warnings: {type: array, items: {type: string}}
        device_files: {type: array, items: {type: string}}
        linked_files: {type: array, items: {type: string}}
        libraries: {$ref: "#/components/schemas/Values"}
        unresolved: {type: array, items: {type: string}}
        programs: {type: array, items: {type: string}}
        cupti: {type: string}
    Artifact:
      type: object
      properties:
        archive: {$ref: "#/components/schemas/Archive"}
        folder: {type: string}
        record: {$ref: "#/components/schemas/BuildRecord"}
    ArtifactLength:
      type: object
      properties:
        artifact_bytes: {type: integer}
    CarriedBuild:
      type: object
      properties:
        needed_platform: {$ref: "#/components/schemas/Platform"}
        toolkit: {type: string}
        work_root: {type: string}
        lacks: {$ref: "#/components/schemas/Values"}
    BundleOrigin:
      type: object
      properties:
        source: {$ref: "#/components/schemas/Source"}
        provenance: {$ref: "#/components/schemas/Provenance"}
        selection: {$ref: "#/components/schemas/Selection"}
        matrix_text: {type: string}
    ReportedCell:
      type: object
      properties:
        values: {$ref: "#/components/schemas/Values"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        tests: {type: array, items: {$ref: "#/components/schemas/TestResult"}}
        log: {type: array, items: {type: string}}
        kernels: {type: array, items: {$ref: "#/components/schemas/KernelUse"}}
        measurements: {type: array, items: {$ref: "#/components/schemas/Measurement"}}
    BundleReport:
      type: object
      properties:
        format_version: {type: integer}
        id: {type: string}
        release: {type: string}
        bundle_sha256: {type: string}
        origin: {$ref: "#/components/schemas/BundleOrigin"}
        cells: {type: array, items: {$ref: "#/components/schemas/ReportedCell"}}
    LogLength:
      type: object
      properties:
        log_bytes: {type: integer}
    AttemptReport:
      type: object
      properties:
        outcome: {$ref: "#/components/schemas/Outcome"}
        tests: {type: array, items: {$ref: "#/components/schemas/TestResult"}}
        may_retry: {type: boolean}
        artifact: {oneOf: [{$ref: "#/components/schemas/Artifact"}, {type: "null"}]}
        needs_new_build: {type: boolean}
        lacks_tools: {type: boolean}
        lasting_warning: {type: string, description: "With `error`: the cell keeps this warning after a later try at its tests."}
        newer_commits: {type: array, items: {type: string}}
        commits: {type: [array, "null"], items: {$ref: "#/components/schemas/Commit"}, description: Parents first.}
        outputs: {$ref: "#/components/schemas/Outputs"}
        kernels: {type: array, items: {$ref: "#/components/schemas/KernelUse"}}
        measurements: {type: array, items: {$ref: "#/components/schemas/Measurement"}}
    Token:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        scope: {type: array, items: {type: string}}
        host: {type: string}
        is_invitation: {type: boolean}
        created_at_ms: {type: integer}
        expires_at_ms: {type: [integer, "null"]}
        revoked_at_ms: {type: [integer, "null"]}
    Tokens:
      type: object
      properties:
        tokens: {type: array, items: {$ref: "#/components/schemas/Token"}}
        next_offset: {type: [integer, "null"]}
    NewToken:
      type: object
      properties:
        token: {$ref: "#/components/schemas/Token"}
        secret: {type: string}
    AdminAction:
      type: object
      properties:
        id: {type: integer}
        at_ms: {type: integer}
        actor: {type: string}
        action: {type: string}
    AdminActions:
      type: object
      properties:
        admin_actions: {type: array, items: {$ref: "#/components/schemas/AdminAction"}}
        next_offset: {type: [integer, "null"]}
    Privacy:
      type: object
      properties:
        is_private: {type: boolean}
    JoinRequest:
      type: object
      properties:
        host: {type: string}
        credential_sha256: {type: string}
    HostStateChange:
      type: object
      properties:
        name: {type: string}
        state: {$ref: "#/components/schemas/HostState"}
