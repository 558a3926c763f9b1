//! What a caller asks for, before the gate has seen it.

use berth_proto::tools::KeyArguments;
use berth_proto::{tools, v1};
use berth_reply::shorten;

/// What a caller asks for.
#[derive(Clone)]
pub enum Requested {
    Tool(Box<ToolRequest>),
    SiteTool(v1::SiteToolCall),
}

/// A request for one of Berth's own tools.
#[derive(Clone)]
pub struct ToolRequest {
    pub operation: v1::Operation,
    /// The declaration is missing if a newer client asks for a tool that this version lacks.
    pub declaration: Option<&'static tools::Declaration>,
    pub arguments: KeyArguments,
}

impl ToolRequest {
    pub fn new(operation: v1::Operation) -> Self {
        let declaration = tools::declaration(&operation);
        let arguments = declaration.map(|tool| KeyArguments::of(tool, &operation)).unwrap_or_default();
        Self { operation, declaration, arguments }
    }
}

impl Requested {
    pub fn tool(operation: v1::Operation) -> Self {
        Self::Tool(Box::new(ToolRequest::new(operation)))
    }

    /// Returns the tool's name as the journal has it.
    pub fn name(&self) -> String {
        match self {
            Self::Tool(request) => request.declaration.map_or("unknown", |tool| &tool.name).into(),
            Self::SiteTool(call) => shorten(&call.name, 64),
        }
    }

    pub fn key_arguments(&self) -> KeyArguments {
        match self {
            Self::Tool(request) => request.arguments.clone(),
            Self::SiteTool(_) => KeyArguments::default(),
        }
    }

    /// Whether running it twice could do something twice.
    pub fn acts(&self) -> bool {
        match self {
            Self::Tool(request) => request.declaration.is_some_and(|tool| !tool.read_only),
            Self::SiteTool(_) => true,
        }
    }
}
