//! Every address, in one place.

use axum::extract::State;
use axum::http::HeaderValue;
use axum::http::header::{REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};
use dramaturg_service::{Role, Site};
use serde_json::json;
use tokio::task::spawn_blocking;

use crate::http::{Answer, json};
use crate::{Console, assets, embedded, example, frame, operator, orders, relay};

fn folder(router: Router<Console>, name: &str) -> Router<Console> {
    router
        .route(&format!("/{name}"), get(assets::to_folder))
        .route(&format!("/{name}/"), get(embedded::page))
        .route(&format!("/{name}/{{*path}}"), get(embedded::page))
}

impl Console {
    /// For the listener of a story engine, which has the protocol's own routes.
    pub fn pages(self) -> Router {
        let mut router = ["client", "common", "operator", "stage"]
            .into_iter()
            .fold(Router::new(), folder)
            .route("/", get(front_door))
            .route("/assets/{*path}", get(assets::asset))
            .route("/pages", get(assets::to_folder))
            .route("/pages/", get(assets::page))
            .route("/pages/{*path}", get(assets::page))
            .route("/v1/show.json", get(about))
            .route("/stage/show.json", get(furnishings))
            .route("/v1/operator", get(operator::page).post(operator::press));
        if !self.headless {
            router = folder(router, "console")
                .route("/v1/console/frame", get(frame::frame))
                .route("/v1/console/earliest", get(frame::earliest))
                .route("/v1/console/why", get(frame::why))
                .route("/v1/console/programme", get(frame::programme))
                .route("/v1/console/walls", get(frame::walls))
                .route("/v1/console/services", get(frame::services))
                .route("/v1/console/control", post(orders::control))
                .route("/v1/console/example", post(example::write))
                .route("/v1/console/send", post(orders::send));
        }
        router.layer(middleware::map_response(harden)).with_state(self)
    }

    /// For a listener of its own, in a lab.
    pub fn site(self) -> Site {
        let relays = Router::new()
            .route("/v1/connect", get(relay::connect))
            .route("/v1/poses", get(relay::poses))
            .with_state(self.clone());
        let bare =
            Site::new(Default::default(), "grpc.health.v1.Health", dramaturg_wire::DESCRIPTORS);
        Site { pages: self.pages().merge(relays), ..bare }
    }
}

async fn harden(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

async fn front_door(State(console): State<Console>, Extension(role): Extension<Role>) -> Answer {
    let place = match role {
        Role::Operator if !console.show().await?.desk().sections.is_empty() => "/operator/",
        _ if console.headless => "/stage/",
        _ => "/console/#stage",
    };
    Ok(Redirect::temporary(place).into_response())
}

async fn furnishings(State(console): State<Console>) -> Answer {
    Ok(json(&console.show().await?.furnishings()))
}

async fn about(State(console): State<Console>, Extension(role): Extension<Role>) -> Answer {
    let (show, headless) = (console.show().await?, console.headless);
    let has_pages = spawn_blocking(move || console.assets.has_pages()).await.unwrap_or_default();
    Ok(json(&json!({
        "name": show.name(),
        "rate": show.rate(),
        "role": role.name(),
        "console": !headless,
        "operator": !show.desk().sections.is_empty(),
        "pages": has_pages,
    })))
}
