//! The OpenAPI description: the schemas in `openapi.json`, and a path for each route.

use std::sync::LazyLock;

use axum::Json;
use serde_json::{Value, json};

use super::table::{Access, Route, routes};

static DESCRIPTION: LazyLock<Value> = LazyLock::new(|| {
    let mut description: Value =
        serde_json::from_str(include_str!("openapi.json")).expect("the file is JSON");
    description["info"]["version"] = env!("CARGO_PKG_VERSION").into();
    for route in routes() {
        description["paths"][route.path][route.method.as_str().to_lowercase()] = operation(&route);
    }
    description
});

pub(super) async fn description() -> Json<&'static Value> {
    Json(&DESCRIPTION)
}

fn content(kind: &str) -> Value {
    match kind {
        "" => json!({}),
        _ if kind.contains('/') => {
            json!({kind: {"schema": {"type": "string", "format": "binary"}}})
        }
        _ => {
            json!({"application/json": {"schema": {"$ref": format!("#/components/schemas/{kind}")}}})
        }
    }
}

fn operation(route: &Route) -> Value {
    let in_path =
        route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let names = in_path.chain(route.query.iter().copied());
    let parameters = names.map(|name| json!({"$ref": format!("#/components/parameters/{name}")}));
    let mut answer = content(route.answer.1);
    if route.query.contains(&"format") {
        answer["text/plain"] = json!({"schema": {"type": "string"}});
    }
    let (token, session) = (json!({"token": []}), json!({"session": []}));
    let mut operation = json!({
        "summary": route.summary,
        "tags": [if route.access == Access::Admin { "admin" } else if route.path.starts_with("/api/") { "api" } else { "pages" }],
        "parameters": Vec::from_iter(parameters),
        "security": if route.access == Access::Anyone { json!([{}, token, session]) } else { json!([token, session]) },
        "responses": {
            route.answer.0.to_string(): {"description": "It is done.", "content": answer},
            "default": {"$ref": "#/components/responses/Refusal"},
        },
    });
    if let Some(body) = route.body {
        operation["requestBody"] =
            json!({"required": !body.contains('/'), "content": content(body)});
    }
    operation
}
