import { AlertDialog, Button, Checkbox, ContextMenu, DropdownMenu, Flex, HoverCard, Link, RadioGroup, Select, Slider, Switch, Text, Theme } from "@radix-ui/themes";
import "@radix-ui/themes/styles.css";
import { unstable_OneTimePasswordField as Code } from "radix-ui";
import { createRoot } from "react-dom/client";
import { COUNTRIES, send } from "../shared.js";

const Sent = ({ children }) => (
  <form onSubmit={send}>
    <Flex direction="column" gap="4">
      {children}
      <Button type="submit">Save</Button>
    </Flex>
  </form>
);

const PAGES = {
  settings: (
    <Sent>
      <Text as="label" htmlFor="country">Country</Text>
      <Select.Root name="country" defaultValue="Austria">
        <Select.Trigger id="country" />
        <Select.Content>{COUNTRIES.map((it) => <Select.Item key={it} value={it}>{it}</Select.Item>)}</Select.Content>
      </Select.Root>
      <RadioGroup.Root name="plan" defaultValue="free">
        <RadioGroup.Item value="free">Free</RadioGroup.Item>
        <RadioGroup.Item value="team">Team</RadioGroup.Item>
      </RadioGroup.Root>
      <Text as="label"><Checkbox name="terms" /> I agree</Text>
      <Text as="label"><Switch name="newsletter" defaultChecked /> Newsletter</Text>
    </Sent>
  ),
  range: <Sent><Text>Price</Text><Slider name="price" defaultValue={[20, 80]} step={5} /></Sent>,
  code: (
    <Sent>
      <Text>Code</Text>
      <Code.Root name="code">
        {[0, 1, 2, 3].map((at) => <Code.Input key={at} style={{ width: 40 }} />)}
        <Code.HiddenInput />
      </Code.Root>
    </Sent>
  ),
  menus: (
    <Flex direction="column" gap="4" align="start">
      <DropdownMenu.Root>
        <DropdownMenu.Trigger><Button>Options<DropdownMenu.TriggerIcon /></Button></DropdownMenu.Trigger>
        <DropdownMenu.Content>
          <DropdownMenu.Item shortcut="⌘ E">Edit</DropdownMenu.Item>
          <DropdownMenu.Sub>
            <DropdownMenu.SubTrigger>Move to</DropdownMenu.SubTrigger>
            <DropdownMenu.SubContent>
              {["Inbox", "Later", "Archive"].map((it) => <DropdownMenu.Item key={it} onSelect={() => report({ folder: it })}>{it}</DropdownMenu.Item>)}
            </DropdownMenu.SubContent>
          </DropdownMenu.Sub>
        </DropdownMenu.Content>
      </DropdownMenu.Root>
      {["budget.xlsx", "minutes.txt"].map((file) => (
        <ContextMenu.Root key={file}>
          <ContextMenu.Trigger><Text as="div">{file}</Text></ContextMenu.Trigger>
          <ContextMenu.Content><ContextMenu.Item onSelect={() => report({ shared: file })}>Share</ContextMenu.Item></ContextMenu.Content>
        </ContextMenu.Root>
      ))}
    </Flex>
  ),
  member: (
    <Flex gap="4" align="center">
      <HoverCard.Root>
        <HoverCard.Trigger><Link href="#ada">@ada</Link></HoverCard.Trigger>
        <HoverCard.Content>Member since 2019</HoverCard.Content>
      </HoverCard.Root>
      <AlertDialog.Root>
        <AlertDialog.Trigger><Button color="red">Revoke</Button></AlertDialog.Trigger>
        <AlertDialog.Content>
          <AlertDialog.Title>Revoke access</AlertDialog.Title>
          <AlertDialog.Description>Her sessions will end.</AlertDialog.Description>
          <AlertDialog.Cancel><Button variant="soft">Cancel</Button></AlertDialog.Cancel>
          <AlertDialog.Action><Button color="red" onClick={() => report({ revoked: true })}>Revoke</Button></AlertDialog.Action>
        </AlertDialog.Content>
      </AlertDialog.Root>
    </Flex>
  ),
};

createRoot(document.getElementById("app")).render(<Theme><main style={{ width: 480, padding: 32 }}>{PAGES[location.search.slice(1)]}</main></Theme>);
