// Writes a 200-story Storybook (40 files on MUI) into src/ and public/.
// Usage: node make-storybook.mjs [COPIES], where each copy adds the same 200 stories under other titles.
import fs from "fs";
import zlib from "zlib";
const copies = Array.from({ length: Number(process.argv[2] ?? 1) }, (_, i) => (i ? i + 1 : ""));
fs.rmSync("src", { recursive: true, force: true });
for (const d of ["src/assets", "src/components", "src/stories", "public/api"])
  fs.mkdirSync(d, { recursive: true });
fs.writeFileSync(
  "src/theme.js",
  "import {createTheme} from '@mui/material'; export const theme=createTheme({palette:{primary:{main:'#3451b2'}},shape:{borderRadius:6}});",
);
function png(w, h, s) {
  const raw = Buffer.alloc((w * 3 + 1) * h);
  let r = s * 7919 + 1;
  for (let y = 0; y < h; y++)
    for (let x = 0; x < w; x++) {
      r = (r * 1103515245 + 12345) & 0x7fffffff;
      const o = y * (w * 3 + 1) + 1 + x * 3,
        n = (r >> 16) & 7;
      raw[o] = 120 + 100 * Math.sin(x / 60 + s) + n;
      raw[o + 1] = 120 + 100 * Math.sin(y / 45 + s * 2) + n;
      raw[o + 2] = 120 + 100 * Math.cos((x + y) / 80) + n;
    }
  const ch = (t, d) => {
    const b = Buffer.concat([Buffer.from(t), d]),
      l = Buffer.alloc(4),
      c = Buffer.alloc(4);
    l.writeUInt32BE(d.length);
    c.writeUInt32BE(zlib.crc32(b));
    return Buffer.concat([l, b, c]);
  };
  const ih = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  ih.writeUInt32BE(w);
  ih.writeUInt32BE(h, 4);
  return Buffer.concat([
    Buffer.from([137, 80, 78, 71, 13, 10, 26, 10]),
    ch("IHDR", ih),
    ch("IDAT", zlib.deflateSync(raw)),
    ch("IEND", Buffer.alloc(0)),
  ]);
}
for (let i = 0; i < 5; i++) {
  fs.writeFileSync(`src/assets/p${i}.png`, png(640, 400, i));
  fs.writeFileSync(`public/bg${i}.png`, png(640, 400, i + 9));
  fs.writeFileSync(`public/api/u${i}.json`, JSON.stringify([...Array(3 + i)].map((_, k) => "User " + k)));
}
fs.writeFileSync(
  "src/util.js",
  `export const L='Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore. ';export const C=['primary','secondary','success','error','warning'];export const R=n=>[...Array(n).keys()];`,
);
fs.writeFileSync(
  "src/components/spin.css",
  `.sp{width:48px;height:48px;border:6px solid #ddd;border-top-color:#c33;border-radius:50%;animation:sp 1s linear infinite}@keyframes sp{to{transform:rotate(360deg)}} .fi{opacity:0;animation:fi .6s forwards}@keyframes fi{to{opacity:1}}`,
);
fs.writeFileSync("src/components/tokens.css", `:root{--brand:#a31}`);
fs.writeFileSync(
  "src/components/Fonts.module.css",
  `@import './tokens.css'; .h{font-family:'Playfair Display';color:var(--brand);font-size:40px} .b{background:url(../assets/p4.png);height:40px}`,
);
fs.writeFileSync(
  "src/components/Lazy.jsx",
  `import {Alert} from '@mui/material';export default ({n})=><Alert>Lazy chunk {n}</Alert>`,
);
const imgs =
  [0, 1, 2, 3, 4].map((i) => `import p${i} from '../assets/p${i}.png';`).join("") +
  "const P=[p0,p1,p2,p3,p4];";
const S = {
  Accordion: `<div>{R(4).map(i=><Accordion key={i} defaultExpanded={i==n}><AccordionSummary>Section {i}</AccordionSummary><AccordionDetails>{L}</AccordionDetails></Accordion>)}</div>`,
  Alert: `<Stack spacing={1}>{['info','error','success'].map(s=><Alert key={s} severity={s} variant={['standard','filled','outlined'][n%3]}><AlertTitle>{s} {n}</AlertTitle>{L}</Alert>)}</Stack>`,
  AppBar: `<AppBar position="static" color={C[n]}><Toolbar><Typography sx={{flexGrow:1}}>News</Typography><Button color="inherit">Login</Button></Toolbar></AppBar>`,
  Autocomplete: `<Autocomplete open={n>2} options={R(6).map(i=>'Film '+i)} sx={{width:300+n*10}} renderInput={p=><TextField {...p} label="Film"/>}/>`,
  Avatar: `<AvatarGroup max={n+2}>{R(8).map(i=><Avatar key={i}>{'A'+i}</Avatar>)}</AvatarGroup>`,
  Badge: `<Badge badgeContent={n*30+1} color={C[n]}><Button variant="outlined">Inbox</Button></Badge>`,
  Breadcrumbs: `<Breadcrumbs>{R(n+2).map(i=><Link key={i} href="#">Level {i}</Link>)}</Breadcrumbs>`,
  Button: `<Stack direction="row" spacing={2}>{['text','contained','outlined'].map(v=><Button key={v} variant={v} color={C[n]}>{v}</Button>)}</Stack>`,
  Card: `<Card sx={{maxWidth:345}}><CardHeader title={'Card '+n} subheader="September 14"/><CardContent>{L.repeat(n+1)}</CardContent><CardActions><Button>Share</Button></CardActions></Card>`,
  Checkbox: `<FormGroup>{R(4).map(i=><FormControlLabel key={i} control={<Checkbox color={C[n]} defaultChecked={i%2==0}/>} label={'Option '+i}/>)}</FormGroup>`,
  Chip: `<Stack direction="row" spacing={1}>{R(6).map(i=><Chip key={i} label={'Tag '+i} color={C[n]} onDelete={()=>{}}/>)}</Stack>`,
  Dashboard: `<Grid container spacing={2}>{R(8+n).map(i=><Grid key={i} size={3}><Card><CardHeader avatar={<Avatar>{i}</Avatar>} title={'Metric '+i}/><CardContent><Typography variant="h4">{i*137}</Typography><LinearProgress variant="determinate" value={i*7}/><Chip label="+4%" size="small" sx={{mt:1}}/></CardContent></Card></Grid>)}</Grid>`,
  Dialog: `<Dialog open><DialogTitle>Confirm {n}</DialogTitle><DialogContent>{L.repeat(n+1)}</DialogContent><DialogActions><Button>Cancel</Button><Button>OK</Button></DialogActions></Dialog>`,
  Drawer: `<Drawer open anchor={['left','right','top','bottom','left'][n]}><List>{R(n+3).map(i=><ListItemButton key={i}><ListItemText primary={'Nav item '+i}/></ListItemButton>)}</List></Drawer>`,
  Fetch: [
    ``,
    `const [u,s]=useState();useEffect(()=>{fetch('./api/u'+n+'.json').then(r=>r.json()).then(s)},[n]);`,
    `u?<List>{u.map(x=><ListItem key={x}>{x}</ListItem>)}</List>:<CircularProgress/>`,
  ],
  Fonts: [
    `import '@fontsource/playfair-display/latin-400.css';import '@fontsource/playfair-display/latin-700.css';import '@fontsource/playfair-display/latin-900.css';import css from './Fonts.module.css';`,
    ``,
    `<div className={css.h} style={{fontWeight:[400,700,900,400,700][n]}}>{n} {L}{n==4&&<div className={css.b}/>}</div>`,
  ],
  Form: `<Stack spacing={2} sx={{width:480}}>{R(3+n).map(i=><TextField key={i} label={'Field '+i} defaultValue={i%2?'value':''} error={i==2} helperText="Help"/>)}<Button variant="contained">Save</Button></Stack>`,
  Images: [
    imgs,
    ``,
    `n<3?<ImageList cols={3}>{R(n+2).map(i=><ImageListItem key={i}><img loading="lazy" src={P[(i+n)%5]}/></ImageListItem>)}</ImageList>:<div style={{width:640,height:400,background:'url(./bg'+n+'.png)'}}/>`,
  ],
  LazyLoad: [
    `const Z=lazy(()=>import('./Lazy.jsx'));`,
    ``,
    `<Suspense fallback={<Skeleton/>}><Z n={n}/></Suspense>`,
  ],
  List: `<List>{R(4+n).map(i=><ListItem key={i} divider><ListItemAvatar><Avatar/></ListItemAvatar><ListItemText primary={'Item '+i} secondary={L}/></ListItem>)}</List>`,
  Loading: [
    ``,
    `const [d,s]=useState(false);useEffect(()=>{const t=setTimeout(()=>s(true),300);return()=>clearTimeout(t)},[]);`,
    `d?<Alert>Loaded {n}</Alert>:<Skeleton height={80}/>`,
  ],
  Menu: [
    ``,
    `const [a,s]=useState(null);`,
    `<div><Button ref={s}>Menu</Button>{a&&<Menu open anchorEl={a}>{R(n+2).map(i=><MenuItem key={i}>Action {i}</MenuItem>)}</Menu>}</div>`,
  ],
  Pagination: `<Pagination count={20} page={n*4+1} color="primary"/>`,
  Play: [
    ``,
    `const [v,s]=useState(''),[d,sd]=useState('');`,
    `<Stack spacing={2} sx={{width:300}}><TextField label="Name" value={v} onChange={e=>s(e.target.value)}/><Button variant="contained" onClick={()=>setTimeout(()=>sd(v),100)}>Send</Button>{d&&<Alert>Hello {d}</Alert>}</Stack>`,
  ],
  Radio: `<RadioGroup value={n}>{R(5).map(i=><FormControlLabel key={i} value={i} control={<Radio/>} label={'Choice '+i}/>)}</RadioGroup>`,
  RafCounter: [
    ``,
    `const [v,s]=useState(0);useEffect(()=>{let id,t0;const f=t=>{t0??=t;const p=Math.min(1,(t-t0)/400);s(Math.round(p*100*(n+1)));if(p<1)id=requestAnimationFrame(f)};id=requestAnimationFrame(f);return()=>cancelAnimationFrame(id)},[]);`,
    `<Typography variant="h2">{v}</Typography>`,
  ],
  Rating: `<Rating value={n+0.5} precision={0.5}/>`,
  Resize: [
    ``,
    `const r=useRef(),[w,s]=useState(0),[vis,sv]=useState(false);useEffect(()=>{const o=new ResizeObserver(e=>s(e[0].contentRect.width));o.observe(r.current);const io=new IntersectionObserver(e=>sv(e[0].isIntersecting));io.observe(r.current);return()=>{o.disconnect();io.disconnect()}},[]);`,
    `<div ref={r} style={{minHeight:10}}>{w>0&&<svg width={w} height="200">{R(12).map(i=><rect key={i} x={i*w/12} y={(i*37*(n+1))%150} width={w/14} height="200" fill={vis?'teal':'red'}/>)}</svg>}</div>`,
  ],
  Select: `<FormControl sx={{width:200}}><InputLabel>Age</InputLabel><Select label="Age" value={n}>{R(5).map(i=><MenuItem key={i} value={i}>{i*10}</MenuItem>)}</Select></FormControl>`,
  Slider: `<Slider value={n*20} marks step={10} valueLabelDisplay="on" sx={{mt:5,width:400}}/>`,
  Snackbar: `<Snackbar open autoHideDuration={6000} onClose={()=>{}} message={'Saved '+n}/>`,
  Spinner: [
    `import './spin.css';`,
    ``,
    `[<div className="sp"/>,<CircularProgress/>,<LinearProgress/>,<Skeleton height={90}/>,<h1 className="fi">Faded in</h1>][n]`,
  ],
  Stepper: `<Stepper activeStep={n}>{R(5).map(i=><Step key={i}><StepLabel>Step {i}</StepLabel></Step>)}</Stepper>`,
  Switch: `<div>{R(4).map(i=><Switch key={i} color={C[n]} defaultChecked={i%2==0}/>)}</div>`,
  Table: `<Table><TableHead><TableRow>{R(6).map(c=><TableCell key={c}>Col {c}</TableCell>)}</TableRow></TableHead><TableBody>{R([3,8,20,50,100][n]).map(r=><TableRow key={r}>{R(6).map(c=><TableCell key={c}>{c==5?<Chip size="small" label="ok"/>:'Cell '+r*c}</TableCell>)}</TableRow>)}</TableBody></Table>`,
  Tabs: `<Tabs value={n}>{R(5).map(i=><Tab key={i} label={'Tab '+i}/>)}</Tabs>`,
  TextField: `<TextField autoFocus={n==4} multiline={n==3} label="Name" defaultValue={'Text '+n} variant={['outlined','filled','standard'][n%3]}/>`,
  Toggle: `<ToggleButtonGroup value={n} exclusive>{R(5).map(i=><ToggleButton key={i} value={i}>Opt {i}</ToggleButton>)}</ToggleButtonGroup>`,
  Tooltip: `<Box sx={{p:10}}><Tooltip open arrow title={'Tip '+n} placement={['top','bottom','left','right','top-start'][n]}><Button>Hover</Button></Tooltip></Box>`,
  Typography: `<div>{['h1','h3','h5','body1','caption'].map(v=><Typography key={v} variant={v} color={C[n]}>{v} {L.slice(0,40)}</Typography>)}</div>`,
};
let barrel = "";
for (const [k, v] of Object.entries(S)) {
  const [pre, hook, jsx] = Array.isArray(v) ? v : ["", "", v];
  const m = [...new Set([...jsx.matchAll(/<([A-Z]\w+)/g)].map((x) => x[1]))].filter((x) => x !== "Suspense");
  fs.writeFileSync(
    `src/components/${k}.jsx`,
    `import {useState,useEffect,useRef,lazy,Suspense} from 'react';\n${m.length ? `import {${m}} from '@mui/material';` : ""}\nimport {L,C,R} from '../util.js';\n${pre}\nexport function App${k}({n}){${hook}\nreturn ${jsx}}\n`,
  );
  const viaB = ["Chip", "Badge", "Rating"].includes(k);
  if (viaB) barrel += `export * from './${k}.jsx';\n`;
  for (const copy of copies) fs.writeFileSync(
    `src/stories/${k}${copy}.stories.jsx`,
    `import {App${k}} from '../components/${viaB ? "index.js" : k + ".jsx"}';\n${k === "Play" ? "import {expect} from 'storybook/test';" : ""}\nexport default {title:'${k}${copy}',component:App${k}};\n` +
      [0, 1, 2, 3, 4]
        .map(
          (n) =>
            `export const V${n}={args:{n:${n}}${k === "Play" ? `,play:async({canvas,userEvent})=>{await userEvent.type(canvas.getByLabelText('Name'),'Ada ${n}');await userEvent.click(canvas.getByRole('button'));await expect(await canvas.findByText('Hello Ada ${n}')).toBeInTheDocument()}` : ""}};`,
        )
        .join("\n"),
  );
}
fs.writeFileSync("src/components/index.js", barrel);
