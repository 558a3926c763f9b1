import { Button, Cascader, DatePicker, Dropdown, Form, Input, InputNumber, Popconfirm, Rate, Select, Slider, Switch, Table, TimePicker, Tree, Upload } from "antd";
import "antd/dist/reset.css";
import dayjs from "dayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { COUNTRIES, TOPPINGS } from "../shared.js";

const options = (labels) => labels.map((value) => ({ value, label: value }));
const node = (name, ...children) => ({ key: name, value: name, title: name, label: name, children: children.length ? children : undefined });
const PLACES = [node("Europe", node("France", node("Lyon"), node("Paris")), node("Italy", node("Milan"), node("Turin"))), node("Asia", node("Japan", node("Osaka")))];
const ACTIONS = [node("Rename"), node("Export", node("As CSV"), node("As PDF"))].map(({ key, label, children }) => ({ key, label, children }));

const Sent = ({ children, shape = (values) => values }) => (
  <Form layout="vertical" onFinish={(values) => report({ sent: shape(values) })}>
    {children}
    <Button type="primary" htmlType="submit">Save</Button>
  </Form>
);

const ORDERS = Array.from({ length: 150 }, (_, n) => ({ key: n, order: `Order ${1000 + n}`, total: `${n + 5}.00`, state: "Paid" }));
const COLUMNS = [
  { title: "Order", dataIndex: "order", render: (order, { key }) => <a href={`${key}`}>{order}</a> },
  { title: "Total", dataIndex: "total" },
  { title: "State", dataIndex: "state" },
];

/** The site of `bench/run react`, whose server answers the form with a receipt. */
function Orders() {
  const [receipt, setReceipt] = useState(null);
  const [isArchived, setArchived] = useState(false);
  async function signIn(values) {
    report({ sent: values });
    const reply = await fetch("orders", { method: "POST", body: new URLSearchParams(values) });
    setReceipt(await reply.text());
  }
  return (
    <>
      {receipt === null ? (
        <Form layout="vertical" onFinish={signIn}>
          <Form.Item label="Email" name="email" htmlFor="Email" rules={[{ type: "email" }]}><Input id="Email" /></Form.Item>
          <Form.Item label="Team" name="team" htmlFor="Team" rules={[{ max: 20 }]}><Input id="Team" /></Form.Item>
          <Button id="Continue" type="primary" htmlType="submit">Continue</Button>
        </Form>
      ) : (
        <p>
          <Button id="Archive" onClick={(event) => setArchived(event.isTrusted)}>Archive</Button> <output>{isArchived && receipt}</output>
        </p>
      )}
      <Table size="small" columns={COLUMNS} dataSource={ORDERS} pagination={false} />
    </>
  );
}

const PAGES = {
  orders: <Orders />,
  selects: (
    <Sent>
      <Form.Item label="Country" name="country"><Select showSearch options={options(COUNTRIES)} /></Form.Item>
      <Form.Item label="Toppings" name="toppings"><Select mode="multiple" options={options(TOPPINGS)} /></Form.Item>
    </Sent>
  ),
  pickers: (
    <Sent shape={({ day, time }) => ({ day: day?.format("YYYY-MM-DD"), time: time?.format("HH:mm") })}>
      <Form.Item label="Day" name="day" initialValue={dayjs("2030-03-04")}><DatePicker /></Form.Item>
      <Form.Item label="Time" name="time"><TimePicker format="HH:mm" needConfirm={false} /></Form.Item>
    </Sent>
  ),
  cascader: <Sent><Form.Item label="Office" name="office"><Cascader options={PLACES} /></Form.Item></Sent>,
  numbers: (
    <Sent>
      <Form.Item label="Guests" name="guests" initialValue={2}><InputNumber min={1} max={20} /></Form.Item>
      <Form.Item label="Volume" name="volume" initialValue={30}><Slider /></Form.Item>
      <Form.Item label="Newsletter" name="newsletter"><Switch /></Form.Item>
      <Form.Item label="Rating" name="rating"><Rate /></Form.Item>
    </Sent>
  ),
  code: <Sent><Form.Item label="Code" name="code"><Input.OTP length={4} /></Form.Item></Sent>,
  tree: <Tree checkable treeData={PLACES} onCheck={(checked) => report({ checked })} />,
  files: (
    <>
      <Dropdown menu={{ items: ACTIONS, onClick: ({ key }) => report({ action: key }) }}><Button>Actions</Button></Dropdown>
      <Popconfirm title="Delete the folder?" onConfirm={() => report({ deleted: true })}><Button danger>Delete</Button></Popconfirm>
      <Upload.Dragger customRequest={({ file, onSuccess }) => file.text().then((text) => onSuccess(report({ file: [file.name, text] })))}>
        <p className="ant-upload-text">Click or drag a file here</p>
      </Upload.Dragger>
    </>
  ),
};

createRoot(document.getElementById("app")).render(<main style={{ width: 480, margin: 32 }}>{PAGES[location.search.slice(1)]}</main>);
