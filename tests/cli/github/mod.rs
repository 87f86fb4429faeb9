//! A mock of GitHub's API on loopback, with one pull request and scripted faults.
//!
//! `replies.json` holds the fields that the OpenAPI description requires of each object.
//! With `MOCK_TRANSCRIPTS` set to a folder, every exchange is written there, and
//! `checks/test_forge.py` validates them against that description.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::thread::JoinHandle;

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

pub const TOKEN: &str = "ghs_not-a-real-token";
pub const BOT: &str = "github-actions[bot]";
pub const REPOSITORY: &str = "acme/engine";
pub const NUMBER: u64 = 7;

static REPLIES: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("replies.json")).unwrap());

pub struct GitHub {
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
pub struct State {
    /// What precedes every path: `/api/v3` on Enterprise Server.
    pub prefix: &'static str,
    /// The owner of a personal token. `None` is a workflow's token.
    pub viewer: Option<&'static str>,
    /// Who a token that may not ask for its name writes as, if not [`BOT`].
    pub app: Option<&'static str>,
    /// The pull request's head: repository, branch and commit.
    pub head: [&'static str; 3],
    /// The origin that `Link` headers name, if not the mock's own.
    pub link_origin: Option<String>,
    pub comments: Vec<Value>,
    origin: String,
    faults: Vec<(&'static str, Fault)>,
    /// A comment's body, and the number of exchanges after which it appears.
    late: Option<(Value, usize)>,
    exchanges: Vec<Value>,
}

/// What happens to a request instead of the usual.
#[derive(Clone)]
pub enum Fault {
    Refuse(Reply),
    /// It is carried out, and then this is the reply.
    AfterStoring(Reply),
    /// This is the reply, and it is carried out only after so many further requests.
    StoredLate(Reply, usize),
    Stall {
        stored: bool,
    },
    /// Somebody deletes every comment just before it arrives.
    Deleted,
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Value,
}

impl Reply {
    fn new(status: u16, body: Value) -> Self {
        Self { status, headers: Vec::new(), body }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(status, json!({ "message": message, "documentation_url": "" }))
    }

    pub fn forbidden() -> Self {
        Self::error(403, "Resource not accessible by integration")
            .header("x-ratelimit-remaining", 999)
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn field(mut self, name: &str, value: Value) -> Self {
        self.body[name] = value;
        self
    }
}

impl GitHub {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let origin = format!("http://{}", server.server_addr());
        let state = Arc::new(Mutex::new(State { origin, ..State::default() }));
        let (listener, shared) = (server.clone(), state.clone());
        let thread = std::thread::spawn(move || {
            let requests = listener.incoming_requests();
            // Dropping a request answers it, so the stalled ones are held until the end.
            let _stalled: Vec<_> =
                requests.filter_map(|request| shared.lock().unwrap().serve(request)).collect();
        });
        Self { server, state, thread: Some(thread) }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn url(&self) -> String {
        let state = self.state();
        format!("{}{}", state.origin, state.prefix)
    }

    /// Scripts the next request with this method that has no fault yet.
    pub fn on(&self, method: &'static str, fault: Fault) {
        self.state().faults.push((method, fault));
    }

    pub fn bodies(&self) -> Vec<String> {
        let text = |comment: &Value| comment["body"].as_str().unwrap_or_default().to_owned();
        self.state().comments.iter().map(text).collect()
    }

    /// Such as `GET /user`, in order.
    pub fn requests(&self) -> Vec<String> {
        let line = |exchange: &Value| {
            let text = |key: &str| exchange[key].as_str().unwrap();
            format!("{} {}", text("method"), text("path"))
        };
        self.state().exchanges.iter().map(line).collect()
    }

    /// The methods of the requests that were not `GET`, in order.
    pub fn writes(&self) -> Vec<String> {
        let methods = self.requests().into_iter().map(|line| line.split(' ').take(1).collect());
        methods.filter(|method| method != "GET").collect()
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.server.unblock();
        let served = self.thread.take().unwrap().join().is_ok();
        if let Some(folder) = std::env::var_os("MOCK_TRANSCRIPTS").filter(|_| served) {
            let file = tempfile::Builder::new().disable_cleanup(true).tempfile_in(folder).unwrap();
            serde_json::to_writer(file, &self.state().exchanges).unwrap();
        }
    }
}

impl State {
    pub fn add(&mut self, author: Option<&str>, body: Option<&str>) -> Value {
        // Real ids have outgrown 32 bits.
        let id = 5_000_000_000 + self.comments.len() + 1000 * self.exchanges.len();
        let url = format!("{}/{REPOSITORY}/pull/{NUMBER}#issuecomment-{id}", self.origin);
        let mut comment =
            object("comment", json!({ "id": id, "html_url": url, "user": author.map(user) }));
        if let Some(body) = body {
            comment["body"] = body.into();
        }
        self.comments.push(comment.clone());
        comment
    }

    /// Returns a request that is to get no reply.
    fn serve(&mut self, mut request: Request) -> Option<Request> {
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let headers: Value = (request.headers().iter())
            .map(|header| (header.field.to_string().to_lowercase(), header.value.to_string()))
            .collect();
        let method = request.method().as_str();
        let path = request.url().strip_prefix(self.prefix).unwrap_or("/without-the-prefix");
        let reply = if headers["authorization"] == format!("Bearer {TOKEN}") {
            self.answer(method, path, &body)
        } else {
            Some(Reply::error(401, "Bad credentials"))
        };
        self.exchanges.push(json!({
            "method": method, "path": path, "headers": headers, "body": body,
            "reply": reply.as_ref().map(|reply| json!({"status": reply.status, "body": reply.body})),
        }));
        let Some(reply) = reply else { return Some(request) };
        let mut response =
            Response::from_data(reply.body.to_string()).with_status_code(reply.status);
        for (name, value) in reply.header("content-type", "application/json").headers {
            response.add_header(Header::from_bytes(name, value).unwrap());
        }
        request.respond(response).unwrap();
        None
    }

    fn answer(&mut self, method: &str, path: &str, body: &Value) -> Option<Reply> {
        if let Some((body, _)) = self.late.take_if(|(_, due)| *due <= self.exchanges.len()) {
            self.add(Some(BOT), body.as_str());
        }
        let scripted = self.faults.iter().position(|(on, _)| *on == method);
        match scripted.map(|index| self.faults.remove(index).1) {
            None => Some(self.route(method, path, body)),
            Some(Fault::Refuse(reply)) => Some(reply),
            Some(Fault::AfterStoring(reply)) => {
                self.route(method, path, body);
                Some(reply)
            }
            Some(Fault::StoredLate(reply, requests)) => {
                self.late = Some((body["body"].clone(), self.exchanges.len() + 1 + requests));
                Some(reply)
            }
            Some(Fault::Stall { stored }) => {
                if stored {
                    self.route(method, path, body);
                }
                None
            }
            Some(Fault::Deleted) => {
                self.comments.clear();
                Some(self.route(method, path, body))
            }
        }
    }

    fn route(&mut self, method: &str, url: &str, body: &Value) -> Reply {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let within = path.strip_prefix(&format!("/repos/{REPOSITORY}/")).unwrap_or(path);
        let number = NUMBER.to_string();
        let found = match (method, &within.split('/').collect::<Vec<_>>()[..]) {
            ("GET", ["", "user"]) => {
                Some(self.viewer.map_or(Reply::forbidden(), |login| Reply::new(200, user(login))))
            }
            ("GET", ["issues", n, "comments"]) if *n == number => Some(self.page(path, query)),
            ("POST", ["issues", n, "comments"]) if *n == number => {
                let author = self.viewer.or(self.app).unwrap_or(BOT);
                Some(Reply::new(201, self.add(Some(author), body["body"].as_str())))
            }
            ("PATCH", ["issues", "comments", id]) => self.edit(id, body),
            ("DELETE", ["issues", "comments", id]) => {
                let index = self.comments.iter().position(|x| x["id"].as_u64() == id.parse().ok());
                index.map(|index| self.comments.remove(index)).map(|_| Reply::new(204, Value::Null))
            }
            ("GET", ["pulls", n]) if *n == number => Some(Reply::new(200, self.pull())),
            ("GET", ["pulls"]) => {
                let pull = self.pull();
                let listed =
                    parameter(query, "head").is_some_and(|head| pull["head"]["label"] == head);
                Some(Reply::new(200, listed.then_some(pull).into_iter().collect()))
            }
            _ => None,
        };
        found.unwrap_or_else(|| Reply::error(404, "Not Found"))
    }

    fn page(&self, path: &str, query: &str) -> Reply {
        let number = |name| parameter(query, name).map(|digits| digits.parse::<usize>().unwrap());
        let (page, size) = (number("page").unwrap_or(1), number("per_page").unwrap_or(30).min(100));
        let comments = self.comments.iter().skip((page - 1) * size).take(size).cloned();
        let origin = self.link_origin.as_ref().unwrap_or(&self.origin);
        let link = |page, relation| {
            format!(
                r#"<{origin}{}{path}?per_page={size}&page={page}>; rel="{relation}""#,
                self.prefix
            )
        };
        let previous = (page > 1).then(|| link(page - 1, "prev"));
        let next = (page * size < self.comments.len()).then(|| link(page + 1, "next"));
        let links: Vec<_> = previous.into_iter().chain(next).collect();
        let reply = Reply::new(200, comments.collect());
        if links.is_empty() { reply } else { reply.header("link", links.join(", ")) }
    }

    fn edit(&mut self, id: &str, body: &Value) -> Option<Reply> {
        let id: u64 = id.parse().ok()?;
        let comment = self.comments.iter_mut().find(|comment| comment["id"] == id)?;
        comment["body"] = body["body"].clone();
        Some(Reply::new(200, comment.clone()))
    }

    fn pull(&self) -> Value {
        let side = |[repository, branch, commit]: [&str; 3]| {
            let owner = repository.split('/').next().unwrap();
            let repo = object("repository", json!({"full_name": repository, "owner": user(owner)}));
            let label = format!("{owner}:{branch}");
            json!({"label": label, "ref": branch, "sha": commit, "repo": repo, "user": user(owner)})
        };
        let (head, base) = (side(self.head), side([REPOSITORY, "main", "6aa057c9"]));
        object("pull", json!({"number": NUMBER, "user": head["user"], "head": head, "base": base}))
    }
}

fn parameter(query: &str, name: &str) -> Option<String> {
    let value = query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))?;
    Some(percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned())
}

fn user(login: &str) -> Value {
    object("user", json!({ "login": login, "user_view_type": "public" }))
}

fn object(kind: &str, fields: Value) -> Value {
    let mut object = REPLIES[kind].clone();
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}
