//! Gives files to a file input, directly or through the chooser that a click opens, or drops them on an element.

use std::path::PathBuf;

use berth_browser::{Chooser, Document, Element, Error, Result, Target, by_handle, lost};
use berth_cdp::protocol::dom;
use berth_cdp::protocol::input::DispatchDragEventType as Drag;
use berth_cdp::{Ignored, with};
use berth_facts as facts;
use berth_facts::{ActRefusal, ErrorCode, Step};
use berth_policy::Permission;
use berth_types::steps::Move;
use futures_util::future::OptionFuture;
use serde_json::{Value, json};

use crate::input::{Input, Press};
use crate::reach::{Approach, Purpose};
use crate::script::{FileInput, Way};
use crate::settle::{BUDGET, Gesture, Watch};
use crate::{Acted, Actor, script};

/// A file input as Chrome names it, and the watch on its page.
struct Recipient<'a> {
    watch: Watch<'a>,
    session: berth_cdp::Session,
    node: i64,
    fact: facts::Recipient,
}

/// What a target turned out to be.
#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
enum Taker<'a> {
    Input(Recipient<'a>),
    /// The files have been dropped on it.
    DropZone(Watch<'a>, facts::Location),
}

impl Actor<'_> {
    /// Gives files to `target`, or else to the chooser that the page has open.
    pub async fn upload(&self, target: Option<&Target>, files: &[PathBuf]) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        let paths: &[String] = &files.iter().map(|path| path.to_string_lossy().into()).collect::<Vec<_>>();
        Box::pin(self.tab.read(self.call, |main| self.check_readable(main, files, paths))).await?;
        let mut target = target.cloned();
        if self.is_judged() {
            let element =
                OptionFuture::from(target.as_ref().map(|it| self.existing(it))).await.transpose()?;
            let chooser = self.tab.chooser().filter(|_| element.is_none());
            Box::pin(self.authorize_upload(
                element.as_ref(),
                format!("{:?}", chooser.map(|it| it.node)),
                files,
            ))
            .await?;
            target = element.as_ref().map(Element::target).transpose()?;
        }
        let recipient = match &target {
            Some(target) => match Box::pin(self.recipient_for(target, paths)).await? {
                Taker::Input(recipient) => recipient,
                Taker::DropZone(watch, zone) => {
                    let dropped = facts::FilesDropped { names: names_of(files), zone };
                    return watch.finish([Step::FilesDropped(dropped)]).await;
                }
            },
            None => self.open_chooser().await?,
        };
        self.check_takes(&recipient, files.len()).await?;
        let Recipient { watch, session, node, fact } = recipient;
        self.tab.close_chooser();
        let set = session.send::<Ignored>(with!(
            dom::SetFileInputFilesParams::new(paths.to_vec()),
            backend_node_id = dom::BackendNodeId::new(node)
        ));
        match self.tab.wait(&self.call.attempt(), set).await {
            // The page's `change` handler opened it, and a note tells of it.
            Err(error) if error.code() == ErrorCode::DialogOpen => self.tab.setup().count_act(),
            Ok(Ok(_)) => self.tab.setup().count_act(),
            Ok(Err(error)) => return Err(lost(&self.tab, error)),
            Err(error) => return Err(super::input::unanswered(error)),
        }
        watch.finish([Step::FilesGiven(facts::FilesGiven { names: names_of(files), to: fact })]).await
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
        Err(ActRefusal::FilesOutOfReach(facts::Names { names: names_of(&unread) }).into())
    }

    async fn recipient_for(&self, target: &Target, paths: &[String]) -> Result<Taker<'_>> {
        let (Element { document, id }, call) = (self.existing(target).await?, &self.call.attempt());
        let Some(FileInput { named, disabled }) = document.call(call, script::file_input_for(id)).await?
        else {
            let ways = document.call(call, script::ways_to_give_files(id)).await?;
            return Box::pin(self.click_or_drop(target, ways, paths)).await;
        };
        let input = named.locate(&document)?;
        if disabled {
            return Err(ActRefusal::FileInputDisabled(input).into());
        }
        self.call.trail().add(Move::FileInput(document.element(named.id).locator_for_trail(call).await));
        let node = document.element(named.id).backend_node_id(call).await?;
        let watch = Watch::begin(self, &document, Gesture::Press).await?;
        let fact = facts::Recipient { input: Some(input), opener: None };
        Ok(Taker::Input(Recipient { watch, session: document.session().clone(), node, fact }))
    }

    async fn click_or_drop(&self, target: &Target, ways: Vec<Way>, paths: &[String]) -> Result<Taker<'_>> {
        let mut click = facts::Click::default();
        for way in ways {
            match way {
                Way::Click => {
                    self.tab.close_chooser();
                    let watch;
                    (watch, click) = self.click_element(target, Press::PLAIN).await?;
                    if let Some(chooser) = self.tab.next_chooser(&self.call.stage(BUDGET)).await {
                        return Recipient::of(chooser, watch, Some(click)).map(Taker::Input);
                    }
                    if watch.before.is_past(&self.tab.state()) {
                        break;
                    }
                }
                Way::Drop => {
                    if let Some(zone) = self.drop_files(target, paths).await? {
                        return Ok(zone);
                    }
                }
            }
        }
        Err(ActRefusal::NoChooserOpened(click).into())
    }

    /// Drags the files over `target`, and drops them if the page says that it wants them.
    async fn drop_files(&self, target: &Target, paths: &[String]) -> Result<Option<Taker<'_>>> {
        let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Hover);
        let (watch, reached) = self.hover_element(&mut approach, Gesture::Press).await?;
        let data = json!({ "items": [], "files": paths, "dragOperationsMask": 1 });
        let send = async |kind| Input::drag(kind, reached.point, &data).send(&self.tab, self.call).await;
        watch.ask(script::watch_drop()).await?;
        // Many pages lay their drop zone over the element once a drag has entered.
        for kind in [Drag::DragEnter, Drag::DragOver, Drag::DragOver] {
            send(kind).await?;
            watch.ask(script::next_frame()).await?;
        }
        let is_wanted = watch.ask(script::accepts_drop()).await? == Some(true);
        send(if is_wanted { Drag::Drop } else { Drag::DragCancel }).await?;
        if is_wanted {
            self.call.trail().add(Move::DropZone(reached.locator));
        }
        Ok(is_wanted.then_some(Taker::DropZone(watch, reached.location)))
    }

    async fn open_chooser(&self) -> Result<Recipient<'_>> {
        let chooser = self.tab.chooser().ok_or(ActRefusal::NoChooser(()))?;
        let main = self.tab.document(&self.call.attempt()).await?;
        Recipient::of(chooser, Watch::begin(self, &main, Gesture::Press).await?, None)
    }

    /// Chrome would drop all files but the first, or read a directory.
    async fn check_takes(
        &self,
        Recipient { session, node, fact, .. }: &Recipient<'_>,
        count: usize,
    ) -> Result<()> {
        let described = session.send_repeatable::<Value>(with!(
            dom::DescribeNodeParams::default(),
            backend_node_id = dom::BackendNodeId::new(*node)
        ));
        let described = self.tab.wait(&self.call.attempt(), described).await?.map_err(|_| Error::stale())?;
        let attributes = described["node"]["attributes"].as_array();
        let has = |name: &str| attributes.into_iter().flatten().step_by(2).any(|it| it == name);
        if has("webkitdirectory") {
            return Err(ActRefusal::TakesDirectory(fact.clone()).into());
        } else if count > 1 && !has("multiple") {
            return Err(ActRefusal::TakesOneFile(fact.clone()).into());
        }
        Ok(())
    }
}

impl<'a> Recipient<'a> {
    fn of(
        Chooser { session, node, .. }: Chooser,
        watch: Watch<'a>,
        opener: Option<facts::Click>,
    ) -> Result<Self> {
        let fact = facts::Recipient { input: None, opener };
        let node = node.ok_or_else(|| ActRefusal::FileSystemPicker(fact.clone()))?;
        Ok(Self { watch, session, node, fact })
    }
}

fn names_of(files: &[PathBuf]) -> Vec<String> {
    files.iter().filter_map(|path| path.file_name()).map(|name| name.to_string_lossy().into()).collect()
}
