// Fomantic's script looks for jQuery on the window as it loads.
import $ from "jquery";

globalThis.jQuery = $;
export default $;
