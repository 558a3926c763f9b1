//! The OpenAPI description of `/v1`, from the declarations of the tools that the caller has.

use rmcp::model::Tool;
use serde_json::{Map, Value, json};

use super::read::FORMATS;

pub(super) fn document(tools: &[Tool]) -> Value {
    let mut paths: Map<_, _> =
        tools.iter().map(|it| (format!("/v1/tools/{}", it.name), json!({ "post": of_tool(it) }))).collect();
    paths.insert("/v1/read".into(), json!({ "get": of_read() }));
    let caller = object(
        json!({ "principal": text(), "version": text(), "tools": texts() }),
        &["principal", "version", "tools"],
    );
    let whoami = json!({ "operationId": "v1_whoami", "summary": "Who the token is taken for.", "responses": responses(as_json(caller)) });
    paths.insert("/v1/whoami".into(), json!({ "get": whoami }));

    let error =
        object(json!({ "code": text(), "message": text(), "approvalId": text() }), &["code", "message"]);
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Berth", "version": berth_proto::VERSION },
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "schemas": { "Error": object(json!({ "error": error, "notes": texts() }), &["error", "notes"]) },
        },
    })
}

fn of_tool(tool: &Tool) -> Value {
    let image = object(json!({ "mimeType": text(), "base64": text() }), &["mimeType", "base64"]);
    let mut result = json!({ "text": text(), "notes": texts(), "image": image });
    tool.output_schema.iter().for_each(|schema| result["data"] = json!(schema));
    let key = "A retry with the same key gets the first answer, and does not act again.";
    json!({
        "operationId": tool.name,
        "summary": tool.description,
        "parameters": [{ "name": "Idempotency-Key", "in": "header", "description": key, "schema": text() }],
        "requestBody": { "required": tool.input_schema.contains_key("required"), "content": as_json(json!(tool.input_schema)) },
        "responses": responses(as_json(object(result, &["text", "notes"]))),
    })
}

fn of_read() -> Value {
    let media_type =
        |(_, it, _): (&str, &str, &str)| (it.split(';').next().unwrap_or(it).to_owned(), json!({}));
    let mut responses = responses(FORMATS.into_iter().map(media_type).collect::<Map<_, _>>().into());
    responses["200"]["headers"] = json!({
        "Berth-Page-Url": { "description": "The page's address, after any redirects.", "schema": text() },
        "Berth-Page-Status": { "description": "The HTTP status with which the site answered.", "schema": { "type": "integer" } },
    });
    json!({
        "operationId": "v1_read",
        "summary": "One page, rendered, in a session that is closed afterwards.",
        "parameters": [
            { "name": "url", "in": "query", "required": true, "schema": text() },
            { "name": "state", "in": "query", "description": "A saved login.", "schema": text() },
            { "name": "format", "in": "query", "schema": { "type": "string", "enum": FORMATS.map(|it| it.0), "default": FORMATS[0].0 } },
        ],
        "responses": responses,
    })
}

fn responses(content: Value) -> Value {
    json!({
        "200": { "description": "The result.", "content": content },
        "default": { "description": "What went wrong, and what to do next.", "content": as_json(json!({ "$ref": "#/components/schemas/Error" })) },
    })
}

fn as_json(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required })
}

fn text() -> Value {
    json!({ "type": "string" })
}

fn texts() -> Value {
    json!({ "type": "array", "items": text() })
}
