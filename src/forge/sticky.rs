//! One comment that keeps itself up to date, known by its marker and its author.

use serde::Deserialize;
use ureq::http::Method;

use super::client::Client;
use super::failure::{Cause, Failure};

/// Who writes with a workflow's own token, which may not ask for its name.
const ACTIONS_BOT: &str = "github-actions[bot]";

/// The hidden first line of the comment that belongs to `key`.
pub(crate) fn marker(key: &str) -> String {
    format!("<!-- bench-diff:{key} -->")
}

pub(super) struct Sticky<'a> {
    pub client: &'a Client<'a>,
    pub repository: &'a str,
    pub number: u64,
    pub key: &'a str,
    pub author: Option<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Created,
    Updated,
    Kept,
}

pub(super) struct Posted {
    pub action: Action,
    pub url: Option<String>,
    /// Who the comment turned out to be by, if the next run would look for somebody else.
    pub unexpected_author: Option<String>,
}

#[derive(Deserialize)]
struct Comment {
    id: u64,
    body: Option<String>,
    user: Option<User>,
    html_url: Option<String>,
}

#[derive(Deserialize)]
struct User {
    login: String,
}

impl Sticky<'_> {
    /// Makes our comment say `body`, which begins with the marker.
    pub(super) fn post(&self, body: &str) -> Result<Posted, Failure> {
        let marked = self.marked_comments()?;
        let author = self.author()?;
        let done = |action, comment: &Comment| Posted {
            action,
            url: comment.html_url.clone(),
            unexpected_author: (comment.user.as_ref())
                .filter(|_| !comment.is_by(&author))
                .map(|user| user.login.clone()),
        };
        if let Some(ours) = marked.iter().find(|comment| comment.is_by(&author)) {
            if ours.says(body) {
                return Ok(done(Action::Kept, ours));
            }
            match self.update(ours.id, body) {
                // It was deleted after we listed it.
                Err(failure) if failure.cause == Cause::NotFound => {}
                updated => return updated.map(|()| done(Action::Updated, ours)),
            }
        }
        Ok(done(Action::Created, &self.create(body, &marked)?))
    }

    fn author(&self) -> Result<String, Failure> {
        if let Some(author) = self.author {
            return Ok(author.to_owned());
        }
        match self.client.get::<User>("/user") {
            Err(failure) if matches!(failure.cause, Cause::Forbidden | Cause::NotFound) => {
                Ok(ACTIONS_BOT.to_owned())
            }
            user => Ok(user?.login),
        }
    }

    fn comments_path(&self) -> String {
        format!("/repos/{}/issues/{}/comments", self.repository, self.number)
    }

    fn marked_comments(&self) -> Result<Vec<Comment>, Failure> {
        let marker = marker(self.key);
        let mut comments: Vec<Comment> =
            self.client.list(&format!("{}?per_page=100", self.comments_path()))?;
        comments.retain(|comment| comment.text().starts_with(&marker));
        Ok(comments)
    }

    fn update(&self, id: u64, body: &str) -> Result<(), Failure> {
        let path = format!("/repos/{}/issues/comments/{id}", self.repository);
        self.client.retry(|| self.client.send(Method::PATCH, &path, Some(&payload(body))))?;
        Ok(())
    }

    /// A request whose reply was lost may have been carried out, so this looks for a comment
    /// that is not among the `earlier` ones before it sends another.
    fn create(&self, body: &str, earlier: &[Comment]) -> Result<Comment, Failure> {
        let is_new = |comment: &Comment| earlier.iter().all(|old| old.id != comment.id);
        let mut maybe_stored = false;
        let created = self.client.retry(|| {
            if maybe_stored {
                // Listing has had its own retries, so its failure ends ours.
                let mut marked = match self.marked_comments() {
                    Ok(marked) => marked.into_iter(),
                    Err(failure) => return Ok(Err(failure)),
                };
                if let Some(stored) = marked.find(|comment| is_new(comment) && comment.says(body)) {
                    return Ok(Ok(stored));
                }
            }
            let reply = self.client.send(Method::POST, &self.comments_path(), Some(&payload(body)));
            maybe_stored |=
                reply.as_ref().is_err_and(|failure| failure.cause == Cause::Unavailable);
            Ok(reply?.json())
        });
        created?
    }
}

fn payload(body: &str) -> String {
    serde_json::json!({ "body": body }).to_string()
}

impl Comment {
    fn text(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    /// GitHub may trim a body, and its editor changes the line endings.
    fn says(&self, body: &str) -> bool {
        self.text().trim_end().lines().eq(body.trim_end().lines())
    }

    fn is_by(&self, author: &str) -> bool {
        self.user.as_ref().is_some_and(|user| user.login.eq_ignore_ascii_case(author))
    }
}
