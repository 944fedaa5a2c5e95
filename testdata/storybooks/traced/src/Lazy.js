import { createElement, lazy, Suspense } from "react";

const Late = lazy(() => import("./Late.js"));

export const Lazy = () => createElement(Suspense, null, createElement(Late));
