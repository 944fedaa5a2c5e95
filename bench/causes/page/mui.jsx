// The components of the 200-story Storybook that need no timer or request, and some with pictures.
import "@fontsource/roboto/latin-400.css";
import "@fontsource/roboto/latin-500.css";
import "@fontsource/roboto/latin-700.css";
import { Alert, Avatar, Box, Button, Card, CardContent, CardHeader, CardMedia, Chip, createTheme } from "@mui/material";
import { CssBaseline, Divider, Link, Stack, ThemeProvider, Typography } from "@mui/material";
import * as components from "storybook-components";
import { createElement } from "react";
import { picture, stage } from "./stage.js";

const stories = Object.entries(components).flatMap(([name, component]) =>
  [0, 1, 2].map((n) => [`${name.replace(/^App/, "")}-${n}`, () => createElement(component, { n })]),
);

const pictured = {
  "pictures-post": () => (
    <Card sx={{ maxWidth: 360 }}>
      <CardHeader avatar={<Avatar src={picture(0)} />} title="Harbour walk" subheader="Two hours ago" />
      <CardMedia component="img" height="160" image={picture(1)} />
      <CardContent>The tide was out, and the boats lay on their sides.</CardContent>
    </Card>
  ),
  "pictures-gallery": () => (
    <Stack spacing={2} sx={{ width: 520 }}>
      <CardMedia image={picture(0)} sx={{ height: 140 }} />
      <Box sx={{ p: 4, backgroundImage: `url(${picture(1)})` }}>
        <Typography variant="h5">Spring collection</Typography>
      </Box>
      <Chip avatar={<Avatar src={picture(2)} />} label="Curated" />
    </Stack>
  ),
};

function theme({ how, property, value }) {
  const options = { palette: { primary: { main: "#3451b2" } }, shape: { borderRadius: 6 } };
  if (how === "theme") {
    const path = property.split(".");
    const last = path.pop();
    path.reduce((object, name) => (object[name] ??= {}), options)[last] = value;
  }
  return createTheme(options);
}

stage({
  scenes: { ...Object.fromEntries(stories), ...pictured },
  extras: [
    (text) => <Button variant="outlined">{text}</Button>,
    (text) => <Chip label={text} />,
    (text) => <Alert severity="warning">{text}</Alert>,
    (text) => <Typography variant="caption">{text}</Typography>,
    (text) => <Link href="#more">{text}</Link>,
    () => <Divider />,
  ],
  wrap: (scene, edit) => createElement(ThemeProvider, { theme: theme(edit) }, createElement(CssBaseline), scene),
});
