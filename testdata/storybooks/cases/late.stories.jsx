import "@fontsource/playfair-display/latin-700.css";
import { lazy, Suspense } from "react";
import preview from "./.storybook/preview";

const Heading = lazy(() => import("./Heading.jsx"));
const meta = preview.meta({ title: "Late" });

export const Chunk = meta.story({ render: () => <Suspense fallback="One moment"><Heading /></Suspense> });
