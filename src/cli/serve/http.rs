//! The HTTP server, on hyper: its limits, and the headers of every answer.

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::net::TcpStream;

use crate::Stop;

const MAX_HEAD: usize = 16_384;
const MAX_BODY: usize = 32_768;
/// For a request's head to arrive, and again for its body.
const PATIENCE: Duration = Duration::from_secs(5);
const GRACE: Duration = Duration::from_millis(500);
/// The requests that are worked on at once, which bounds the searches.
const WORKERS: usize = 16;
const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";

/// A request that has arrived whole.
pub type Request = hyper::Request<Bytes>;
pub type Response = hyper::Response<Full<Bytes>>;

/// The status and the reason for a request that is not served.
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn new(status: StatusCode, reason: impl ToString) -> Self {
        Self(status, reason.to_string())
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Input(_) => Self::new(StatusCode::BAD_REQUEST, error),
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}

impl From<Refusal> for Response {
    fn from(Refusal(status, reason): Refusal) -> Self {
        let mut response = json(&json!({"error": reason}));
        *response.status_mut() = status;
        response
    }
}

pub fn response(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    for (name, value) in [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub fn json(value: &serde_json::Value) -> Response {
    response("application/json; charset=utf-8", value.to_string())
}

/// Answers requests for ever. `route` may block, until it is stopped because the client has gone.
pub fn serve(
    listener: TcpListener,
    route: impl Fn(&Request, &Stop) -> Result<Response, Refusal> + Send + Sync + 'static,
) -> std::io::Result<Infallible> {
    let route = Arc::new(route);
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().max_blocking_threads(WORKERS).build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, watched)) =
                listener.accept().await.and_then(|(stream, _)| twice(stream))
            else {
                // Most likely there is no file descriptor free, until some connection times out.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let (route, watched) = (route.clone(), Arc::new(watched));
            let service = service_fn(move |request| {
                let (route, watched) = (route.clone(), watched.clone());
                async move {
                    let answer = async {
                        let request = receive(request).await?;
                        let stop = Stop::default();
                        let watcher = tokio::spawn(stop_when_gone(watched, stop.clone()));
                        let routed =
                            tokio::task::spawn_blocking(move || route(&request, &stop)).await;
                        watcher.abort();
                        routed.map_err(|cause| {
                            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
                        })?
                    };
                    Ok::<Response, Infallible>(answer.await.unwrap_or_else(Response::from))
                }
            });
            let mut connection = http1::Builder::new();
            connection.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
            connection.max_buf_size(MAX_HEAD).keep_alive(false).half_close(true);
            tokio::spawn(connection.serve_connection(TokioIo::new(stream), service));
        }
    })
}

/// Two handles on one connection.
fn twice(stream: TcpStream) -> std::io::Result<(TcpStream, TcpStream)> {
    let stream = stream.into_std()?;
    Ok((TcpStream::from_std(stream.try_clone()?)?, TcpStream::from_std(stream)?))
}

/// A client that has only finished sending looks the same as one that has gone, so it gets a moment.
async fn stop_when_gone(connection: Arc<TcpStream>, stop: Stop) {
    if !matches!(connection.peek(&mut [0]).await, Ok(1)) {
        tokio::time::sleep(GRACE).await;
        stop.request();
    }
}

async fn receive(request: hyper::Request<Incoming>) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    let too_large = || {
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a body is {MAX_BODY} bytes at most"))
    };
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(PATIENCE, Limited::new(body, MAX_BODY).collect()).await {
        Ok(Ok(body)) => Ok(Request::from_parts(head, body.to_bytes())),
        Ok(Err(cause)) if cause.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(cause)) => Err(Refusal::new(StatusCode::BAD_REQUEST, cause)),
        Err(_) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request is incomplete")),
    }
}
