//! Just enough HTTP: one request a connection, bounded in size and in time.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const MAX_HEAD: usize = 16_384;
const MAX_BODY: usize = 32_768;
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Request {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

pub struct Response {
    status: u16,
    kind: &'static str,
    body: String,
}

/// The status and the reason for a request that is not served.
pub struct Refusal(u16, String);

impl Refusal {
    pub fn new(status: u16, reason: impl ToString) -> Self {
        Self(status, reason.to_string())
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        Self::new(if matches!(error, crate::Error::Input(_)) { 400 } else { 500 }, error)
    }
}

impl Request {
    pub fn read(stream: &mut TcpStream) -> Result<Self, Refusal> {
        let (deadline, mut bytes) = (Instant::now() + PATIENCE, Vec::new());
        let mut read_more = |bytes: &mut Vec<u8>| {
            let mut buffer = [0; 4096];
            let left = deadline.saturating_duration_since(Instant::now());
            let count = stream.set_read_timeout(Some(left)).and_then(|()| stream.read(&mut buffer));
            let count = count
                .ok()
                .filter(|&count| count > 0)
                .ok_or_else(|| Refusal::new(408, "the request is incomplete"))?;
            bytes.extend(&buffer[..count]);
            Ok::<_, Refusal>(())
        };
        let mut request = loop {
            read_more(&mut bytes)?;
            match Self::parse(&bytes)? {
                Some(request) => break request,
                None if bytes.len() > MAX_HEAD => {
                    return Err(Refusal::new(431, "the headers are too large"));
                }
                None => {}
            }
        };
        let length = request.header("content-length").map_or(Some(0), |length| length.parse().ok());
        let length = length
            .filter(|&length| length <= MAX_BODY)
            .ok_or_else(|| Refusal::new(413, format!("a body is {MAX_BODY} bytes at most")))?;
        while request.body.len() < length {
            read_more(&mut request.body)?;
        }
        request.body.truncate(length);
        Ok(request)
    }

    /// `None` until the head is whole.
    fn parse(bytes: &[u8]) -> Result<Option<Self>, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut head = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(length) =
            head.parse(bytes).map_err(|cause| Refusal::new(400, cause))?
        else {
            return Ok(None);
        };
        let lowered = |header: &httparse::Header<'_>| {
            (header.name.to_lowercase(), String::from_utf8_lossy(header.value).to_lowercase())
        };
        Ok(Some(Self {
            method: head.method.unwrap_or_default().to_owned(),
            path: head
                .path
                .and_then(|target| target.split('?').next())
                .unwrap_or_default()
                .to_owned(),
            headers: head.headers.iter().map(lowered).collect(),
            body: bytes[length..].to_vec(),
        }))
    }

    /// Names and values are in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Another site's form cannot claim this content type, so it is required.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        if !self.header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
            return Err(Refusal::new(415, "send application/json"));
        }
        serde_json::from_slice(&self.body).map_err(|cause| Refusal::new(400, cause))
    }
}

impl Response {
    pub const fn new(status: u16, kind: &'static str, body: String) -> Self {
        Self { status, kind, body }
    }

    pub fn json(value: &Value) -> Self {
        Self::new(200, "application/json", value.to_string())
    }

    /// A client that has gone is nobody's fault, so errors are dropped.
    pub fn send(self, mut stream: TcpStream) {
        let Self { status, kind, body } = self;
        let message = format!(
            "HTTP/1.1 {status} {}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
             Content-Security-Policy: default-src 'self'; img-src 'self' data:; frame-ancestors 'none'\r\n\
             X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n{body}",
            if status == 200 { "OK" } else { "Refused" },
            body.len()
        );
        let _ = stream
            .set_write_timeout(Some(PATIENCE))
            .and_then(|()| stream.write_all(message.as_bytes()));
        // Closing with input unread would reset the connection before the client has the refusal.
        let _ = stream.shutdown(Shutdown::Write).and_then(|()| stream.set_nonblocking(true));
        let _ = io::copy(&mut stream.take(1 << 20), &mut io::sink());
    }
}

impl From<Refusal> for Response {
    fn from(Refusal(status, reason): Refusal) -> Self {
        Self { status, ..Self::json(&json!({"error": reason})) }
    }
}
