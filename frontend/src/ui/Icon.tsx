const paths = {
  swap: "M3 5.5h10M10.5 3 13 5.5 10.5 8M13 10.5H3M5.5 8 3 10.5 5.5 13",
  search: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.3 10.3l3.2 3.2",
  down: "m4 6 4 4 4-4",
  up: "m4 10 4-4 4 4",
  right: "m6 4 4 4-4 4",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  close: "m4 4 8 8M12 4l-8 8",
  check: "m3 8.5 3.2 3L13 4.5",
  alert: "M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.3v.2",
  theme: "M13.5 9.5a5.7 5.7 0 0 1-7-7 5.7 5.7 0 1 0 7 7Z",
  keyboard: "M1.5 4h13v8h-13ZM4.2 6.7h.1M6.7 6.7h.1M9.2 6.7h.1M11.7 6.7h.1M5 9.5h6",
  side: "M2 3h12v10H2ZM8 3v10",
  overlay: "M2 3h12v10H2ZM5 6h3v2H5ZM9.5 10.3H11",
  onion: "M2 2.5h8.5V11H2ZM5.5 5H14v8.5H5.5Z",
  swipe: "M6 3H2v10h4M10 3h4v10h-4M8 1.5v13",
  blink: "M1.5 8S4 3.8 8 3.8 14.5 8 14.5 8 12 12.2 8 12.2 1.5 8 1.5 8ZM9.8 8a1.8 1.8 0 1 1-3.6 0 1.8 1.8 0 0 1 3.6 0Z",
  motion: "M2 3h12v10H2ZM6.7 6v4L10 8Z",
  align: "M2.5 3h11M2.5 13h11M8 5.5v5M6.3 7 8 5.3 9.7 7M6.3 9 8 10.7 9.7 9",
  sliders: "M2 5h7M12 5h2M2 11h2M7 11h7M9 3.5h3v3H9ZM4 9.5h3v3H4Z",
  slide: "M6 5 3 8l3 3M10 5l3 3-3 3",
  play: "M5 3v10l8-5Z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  drop: "M8 2S3.8 6.5 3.8 9.6a4.2 4.2 0 0 0 8.4 0C12.2 6.5 8 2 8 2Z",
  target: "M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3M6.5 6.5h3v3h-3Z",
  more: "M3 7.5h1v1H3ZM7.5 7.5h1v1h-1ZM12 7.5h1v1h-1Z",
  download: "M8 2.5V10M5 7l3 3 3-3M3 13h10",
  highlight: "M2.5 5.5v-3h3M10.5 2.5h3v3M13.5 10.5v3h-3M5.5 13.5h-3v-3M6.5 6.5h3v3h-3Z",
  list: "M2.5 4h11M2.5 8h11M2.5 12h11",
  grid: "M2.5 2.5h4.5V7H2.5ZM9 2.5h4.5V7H9ZM2.5 9H7v4.5H2.5ZM9 9h4.5v4.5H9Z",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  history: "M2.5 8a5.5 5.5 0 1 0 1.7-4L2.5 5.7M2.5 2.7v3h3M8 5.2V8l2 1.3",
  copy: "M5.5 5.5h8v8h-8ZM10.5 5.5v-3h-8v8h3",
  bucket: "M2.5 4.3c0-2.4 11-2.4 11 0s-11 2.4-11 0ZM2.5 4.3l1.4 8c.3 1.7 7.9 1.7 8.2 0l1.4-8",
  folder: "M2 3.5h4L7.5 5H14v7.5H2Z",
  image: "M2 3h12v10H2ZM2 11l3.5-3.5 3 3L10.5 9l3.5 3",
  person: "M10.7 5.2a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0ZM2.8 13.7c.6-4.6 9.8-4.6 10.4 0",
  external: "M6.5 3.5h-3v9h9v-3M9 3h4v4M13 3 7.5 8.5",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
