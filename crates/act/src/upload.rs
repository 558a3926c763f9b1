//! Gives files to a file input, directly or through the chooser that a click opens.

use std::path::PathBuf;

use berth_browser::text::quoted;
use berth_browser::{Chooser, Document, Element, Error, Result, Target, by_handle, lost};
use berth_cdp::protocol::dom;
use berth_cdp::{Ignored, with};
use berth_policy::Permission;
use futures_util::future::OptionFuture;
use serde_json::Value;

use crate::input::Press;
use crate::script::FileInput;
use crate::settle::{BUDGET, Gesture, Watch};
use crate::{Acted, Actor, script};

const LISTED_FILES: usize = 10;

/// A file input as Chrome names it, and the watch on its page.
struct Recipient<'a> {
    watch: Watch<'a>,
    session: berth_cdp::Session,
    node: i64,
    label: String,
}

impl Actor<'_> {
    /// Without a target, answers the chooser that the page has open.
    pub async fn upload(&self, target: Option<&Target>, files: &[PathBuf]) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        let paths: &[String] = &files.iter().map(|path| path.to_string_lossy().into()).collect::<Vec<_>>();
        Box::pin(self.tab.read(self.call, |main| self.check_readable(main, files, paths))).await?;
        let mut target = target.cloned();
        if self.is_judged() {
            let element =
                OptionFuture::from(target.as_ref().map(|it| self.existing(it))).await.transpose()?;
            let chooser = self.tab.chooser().filter(|_| element.is_none());
            Box::pin(self.clear_upload(element.as_ref(), format!("{:?}", chooser.map(|it| it.node)), files))
                .await?;
            target = element.as_ref().map(Element::target).transpose()?;
        }
        let recipient = match &target {
            Some(target) => self.recipient_for(target).await?,
            None => self.open_chooser().await?,
        };
        self.check_takes(&recipient, files.len()).await?;
        let Recipient { watch, session, node, label } = recipient;
        self.tab.close_chooser();
        let set = session.send::<Ignored>(with!(
            dom::SetFileInputFilesParams::new(paths.to_vec()),
            backend_node_id = dom::BackendNodeId::new(node)
        ));
        match self.tab.wait(&self.call.attempt(), set).await {
            // The page's `change` handler opened it, and a note tells of it.
            Ok(Ok(_)) | Err(Error::DialogOpen(_)) => self.tab.setup().count_act(),
            Ok(Err(error)) => return Err(lost(&self.tab, error)),
            Err(error) => return Err(super::input::unanswered(error)),
        }
        watch.finish(format!("Gave {} to {label}.", listed(files))).await
    }

    /// Chrome takes any path, and gives the page an empty file for one that it cannot read. So the
    /// files are first tried on an input that the page cannot see.
    async fn check_readable(&self, main: Document, files: &[PathBuf], paths: &[String]) -> Result<()> {
        let call = &self.call.attempt();
        let input = main.handle(call, script::trial_input()).await?;
        let sizes = async {
            let params = with!(dom::SetFileInputFilesParams::new(paths.to_vec()), object_id = input.clone());
            main.send::<Ignored>(call, params).await?;
            main.call(call, script::readable_sizes().with_objects([by_handle(&input)])).await
        };
        let sizes = sizes.await;
        main.release(&input);
        let mut sizes = sizes?.into_iter();
        let mut is_read = |path: &&PathBuf| {
            sizes.next().flatten().is_some_and(|size| path.metadata().is_ok_and(|it| it.len() == size))
        };
        let unread: Vec<_> = files.iter().filter(|path| !is_read(path)).cloned().collect();
        if unread.is_empty() {
            return Ok(());
        }
        Err(Error::NotFound(format!(
            "No file was given: Chrome cannot read {}. Tell the user that a Chrome under BROWSER_URL must \
             run as Berth's account and see its state directory at the same path.",
            listed(&unread)
        )))
    }

    async fn recipient_for(&self, target: &Target) -> Result<Recipient<'_>> {
        let (Element { document, id }, call) = (self.existing(target).await?, &self.call.attempt());
        let Some(FileInput { named, disabled }) = document.call(call, script::file_input_for(id)).await?
        else {
            return self.click_for_chooser(target).await;
        };
        let label = named.label(&document)?;
        if disabled {
            return Err(Error::ElementNotInteractable(format!(
                "{label} is disabled, so it was given nothing. Take a snapshot to see why."
            )));
        }
        let node = document.element(named.id).backend_node_id(call).await?;
        let watch = Watch::begin(self, &document, Gesture::Press).await?;
        Ok(Recipient { watch, session: document.session().clone(), node, label })
    }

    async fn click_for_chooser(&self, target: &Target) -> Result<Recipient<'_>> {
        self.tab.close_chooser();
        let (watch, clicked) = self.click_element(target, Press::PLAIN).await?;
        let Some(chooser) = self.tab.next_chooser(&self.call.stage(BUDGET)).await else {
            return Err(Error::ElementNotInteractable(format!(
                "{clicked} was clicked, but opened no file chooser, so no file was given. Take a snapshot to \
                 see what the click did, or use the selector input[type=file]."
            )));
        };
        Recipient::of(chooser, watch, format!("the file chooser of {clicked}"))
    }

    async fn open_chooser(&self) -> Result<Recipient<'_>> {
        let chooser = self.tab.chooser().ok_or_else(|| {
            Error::InvalidArguments(
                "No file chooser is open. Give the ref or selector of a file input or of its button.".into(),
            )
        })?;
        let main = self.tab.document(&self.call.attempt()).await?;
        Recipient::of(chooser, Watch::begin(self, &main, Gesture::Press).await?, "the file chooser".into())
    }

    /// Chrome would drop all files but the first, or read a directory.
    async fn check_takes(
        &self,
        Recipient { session, node, label, .. }: &Recipient<'_>,
        count: usize,
    ) -> Result<()> {
        let described = session.send_repeatable::<Value>(with!(
            dom::DescribeNodeParams::default(),
            backend_node_id = dom::BackendNodeId::new(*node)
        ));
        let described = self.tab.wait(&self.call.attempt(), described).await?.map_err(|_| Error::stale())?;
        let attributes = described["node"]["attributes"].as_array();
        let has = |name: &str| attributes.into_iter().flatten().step_by(2).any(|it| it == name);
        let problem = if has("webkitdirectory") {
            "takes a directory, and Berth uploads only files. Look for another way to upload"
        } else if count > 1 && !has("multiple") {
            "takes one file. Give it one"
        } else {
            return Ok(());
        };
        Err(Error::InvalidArguments(format!("No file was given: {label} {problem}.")))
    }
}

impl<'a> Recipient<'a> {
    fn of(Chooser { session, node, .. }: Chooser, watch: Watch<'a>, label: String) -> Result<Self> {
        let node = node.ok_or_else(|| {
            Error::ElementNotInteractable(format!(
                "No file was given: {label} is a File System Access picker, which Berth cannot answer. Try \
                 the selector input[type=file]."
            ))
        })?;
        Ok(Self { watch, session, node, label })
    }
}

fn listed(files: &[PathBuf]) -> String {
    if files.len() > LISTED_FILES {
        return format!("{} files", files.len());
    }
    let names =
        files.iter().filter_map(|path| path.file_name()).map(|name| quoted(&name.to_string_lossy(), 100));
    names.collect::<Vec<_>>().join(", ")
}
