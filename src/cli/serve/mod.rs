//! The game in a browser. The page only draws: the rules and the search stay here.

mod api;
mod http;

use std::net::{IpAddr, TcpListener};
use std::path::PathBuf;

use api::Api;
use http::{Refusal, Request, Response};
use hyper::header::{self, HeaderValue};
use hyper::{Method, StatusCode};
use serde_json::json;

use super::{Globals, output};
use crate::engine::agent::ModelSource;
use crate::engine::error::failure;
use crate::engine::query::Query;
use crate::export::page;
use crate::{Result, Stop};

/// Play in a browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu serve --port 8080")]
pub struct Args {
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "IP", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// The port; 0 takes any free one
    #[arg(long, default_value = "8080")]
    port: u16,
    /// A model file, a run's or an export's folder or an ONNX file, to play in place of the shipped models
    #[arg(long, default_value = "trained")]
    model: String,
    /// Solved tables, to show the result of each move, for exact hints and reviews, and for `perfect`
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
}

fn address(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text == "localhost" { "127.0.0.1" } else { text }.parse()
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let source = ModelSource::new(&self.model);
        let rules = globals.rules(|| source.stored_rules())?;
        let own = (source != ModelSource::Trained).then(|| source.network(&rules)).transpose()?;
        if let Some(network) = &own {
            network.caveat(&source, &rules).into_iter().for_each(output::remark);
            output::note(
                "Playing it against the baseline, to see whether it may give hints and reviews.",
            );
        }
        let api = Api::new(rules, own, self.tables.as_deref())?;
        let Self { host, port, .. } = self;
        let unavailable =
            |cause| failure!("cannot listen on {host}:{port}: {cause}; choose another --port");
        let listener = TcpListener::bind((host, port)).map_err(unavailable)?;
        let url = format!("http://{}/", listener.local_addr().map_err(unavailable)?);
        output::result(
            globals,
            &json!({"url": url}),
            format_args!("Play at {url} (Ctrl-C ends it)"),
        )?;
        let files = page::for_a_server();
        let Err(cause) =
            http::serve(listener, move |request, stop| route(request, &files, &api, stop));
        Err(failure!("cannot serve: {cause}"))
    }
}

fn route(
    request: &Request,
    files: &[(&str, String)],
    api: &Api,
    stop: &Stop,
) -> Result<Response, Refusal> {
    require_own_page(request)?;
    let path = request.uri().path();
    let get = |answer: &dyn Fn() -> Response| match *request.method() {
        Method::GET | Method::HEAD => Ok(answer()),
        _ => Ok(wrong_method("GET, HEAD")),
    };
    let post = |answer: &dyn Fn(&Query) -> Result<serde_json::Value>| match *request.method() {
        Method::POST => Ok(http::json(&answer(&query(request)?)?)),
        _ => Ok(wrong_method("POST")),
    };
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/').unwrap_or_default() };
    match (path, files.iter().find(|(known, _)| *known == name)) {
        (_, Some((_, text))) => get(&|| http::response(content_type(name), text.clone())),
        ("/api/setup", _) => get(&|| http::json(&api.setup())),
        ("/api/game", _) => post(&|query| api.game(query)),
        ("/api/move", _) => post(&|query| api.think(query, stop)),
        ("/api/hint", _) => post(&|query| api.hint(query, stop)),
        ("/api/review", _) => post(&|query| api.review(query, stop)),
        _ => Err(Refusal::new(StatusCode::NOT_FOUND, "there is nothing here")),
    }
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    }
}

fn wrong_method(allowed: &'static str) -> Response {
    let mut response =
        Response::from(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("use {allowed}")));
    response.headers_mut().insert(header::ALLOW, HeaderValue::from_static(allowed));
    response
}

/// Another site's form cannot claim this content type, so it is required.
fn query(request: &Request) -> Result<Query, Refusal> {
    if !header(request, "content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "send application/json"));
    }
    serde_json::from_slice(request.body())
        .map_err(|cause| Refusal::new(StatusCode::BAD_REQUEST, cause))
}

/// In lower case.
fn header(request: &Request, name: &str) -> Option<String> {
    let value = request.headers().get(name)?;
    Some(String::from_utf8_lossy(value.as_bytes()).to_lowercase())
}

/// Another site can reach this server by a name of its own that resolves here, or by a request
/// from its pages. The first shows in `Host`, and the second in `Origin` or `Sec-Fetch-Site`.
fn require_own_page(request: &Request) -> Result<(), Refusal> {
    let host = &*header(request, "host").unwrap_or_default();
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    let is_our_name =
        name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let is_our_origin =
        header(request, "origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
    // A link to a game may be followed from anywhere.
    let is_ours = request.uri().path() == "/"
        || header(request, "sec-fetch-site")
            .is_none_or(|site| site == "same-origin" || site == "none");
    let refusal = "only this server's own page may ask, by localhost or an IP address";
    let is_allowed = is_our_name && is_our_origin && is_ours;
    if is_allowed { Ok(()) } else { Err(Refusal::new(StatusCode::FORBIDDEN, refusal)) }
}
