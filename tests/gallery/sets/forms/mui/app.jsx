import { Autocomplete, Button, Checkbox, CssBaseline, Dialog, DialogActions, DialogContent, DialogTitle, FormControlLabel } from "@mui/material";
import { Menu, MenuItem, Rating, Slider, Stack, Switch, TextField, Typography } from "@mui/material";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { TimePicker } from "@mui/x-date-pickers/TimePicker";
import dayjs from "dayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import { COUNTRIES, findPeople, send, TOPPINGS } from "../shared.js";

const Sent = ({ children }) => (
  <Stack component="form" spacing={3} onSubmit={send}>
    {children}
    <Button type="submit" variant="contained">Save</Button>
  </Stack>
);
const items = (labels) => labels.map((it) => <MenuItem key={it} value={it}>{it}</MenuItem>);

function Reviewer() {
  const [people, setPeople] = useState([]);
  return (
    <Autocomplete
      options={people}
      filterOptions={(all) => all}
      onInputChange={(_, words) => findPeople(words).then(setPeople)}
      onChange={(_, reviewer) => report({ reviewer })}
      renderInput={(params) => <TextField {...params} label="Reviewer" />}
    />
  );
}

function Project() {
  const [anchor, setAnchor] = useState(null);
  const [isRenaming, setRenaming] = useState(false);
  return (
    <>
      <Button onClick={(event) => setAnchor(event.currentTarget)}>Project</Button>
      <Menu anchorEl={anchor} open={Boolean(anchor)} onClose={() => setAnchor(null)} onClick={() => setAnchor(null)}>
        <MenuItem>Duplicate</MenuItem>
        <MenuItem onClick={() => setRenaming(true)}>Rename</MenuItem>
      </Menu>
      <Dialog open={isRenaming} onClose={() => setRenaming(false)}>
        <form onSubmit={send}>
          <DialogTitle>Rename the project</DialogTitle>
          <DialogContent>
            <TextField autoFocus margin="dense" label="Name" name="name" defaultValue="Untitled" />
            <FormControlLabel control={<Checkbox name="notify" />} label="Tell the team" />
          </DialogContent>
          <DialogActions><Button type="submit">Save</Button></DialogActions>
        </form>
      </Dialog>
    </>
  );
}

const PAGES = {
  selects: (
    <Sent>
      <TextField select label="Country" name="country" defaultValue="">{items(COUNTRIES)}</TextField>
      <TextField select label="Toppings" name="toppings" defaultValue={[]} slotProps={{ select: { multiple: true } }}>{items(TOPPINGS)}</TextField>
    </Sent>
  ),
  search: (
    <Stack spacing={3}>
      <Autocomplete multiple options={COUNTRIES} onChange={(_, markets) => report({ markets })} renderInput={(params) => <TextField {...params} label="Markets" />} />
      <Reviewer />
    </Stack>
  ),
  date: <Sent><DatePicker label="Arrival" name="arrival" defaultValue={dayjs("2030-03-04")} /></Sent>,
  time: <Sent><TimePicker label="Start" name="start" /></Sent>,
  numbers: (
    <Sent>
      <Slider aria-label="Volume" name="volume" defaultValue={30} step={5} valueLabelDisplay="auto" />
      <Typography component="legend">Rating</Typography>
      <Rating name="rating" defaultValue={1} />
      <FormControlLabel control={<Switch name="newsletter" />} label="Newsletter" />
    </Sent>
  ),
  project: <Project />,
};

createRoot(document.getElementById("app")).render(
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <CssBaseline />
    <main style={{ width: 480, margin: 32 }}>{PAGES[location.search.slice(1)]}</main>
  </LocalizationProvider>,
);
