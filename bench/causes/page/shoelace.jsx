// Shoelace's components: custom elements with shadow roots, slots and parts.
import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/alert/alert.js";
import "@shoelace-style/shoelace/dist/components/avatar/avatar.js";
import "@shoelace-style/shoelace/dist/components/badge/badge.js";
import "@shoelace-style/shoelace/dist/components/breadcrumb/breadcrumb.js";
import "@shoelace-style/shoelace/dist/components/breadcrumb-item/breadcrumb-item.js";
import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/card/card.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/details/details.js";
import "@shoelace-style/shoelace/dist/components/divider/divider.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/menu/menu.js";
import "@shoelace-style/shoelace/dist/components/menu-item/menu-item.js";
import "@shoelace-style/shoelace/dist/components/progress-bar/progress-bar.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/components/tag/tag.js";
import { picture, stage } from "./stage.js";

const column = { display: "grid", gap: "12px", width: "480px", fontFamily: "var(--sl-font-sans)" };
const scenes = {
  settings: () => (
    <form className="settings" style={column}>
      <sl-input label="Display name" value="Night shift" help-text="Others can see this." />
      {["Mail", "Chat", "Phone"].map((way) => <sl-checkbox key={way} checked>{way}</sl-checkbox>)}
      <sl-switch checked>Weekly summary</sl-switch>
      <div className="actions"><sl-button variant="primary">Save</sl-button><sl-button>Cancel</sl-button></div>
    </form>
  ),
  status: () => (
    <div className="status" style={column}>
      <sl-breadcrumb>{["Projects", "Bridge", "Builds"].map((step) => <sl-breadcrumb-item key={step}>{step}</sl-breadcrumb-item>)}</sl-breadcrumb>
      <sl-alert open variant="primary"><strong>Build queued</strong> It starts when a machine is free.</sl-alert>
      <sl-progress-bar value="40" />
      <div className="tags">{["success", "warning", "danger"].map((variant) => <sl-tag key={variant} variant={variant}>{variant}</sl-tag>)}</div>
    </div>
  ),
  help: () => (
    <div className="help" style={column}>
      <sl-details summary="Can I return it?" open>Within thirty days, in its box.</sl-details>
      <sl-menu>{["Track", "Return", "Repair"].map((action) => <sl-menu-item key={action}>{action}</sl-menu-item>)}</sl-menu>
      <sl-button>Messages<sl-badge pill>4</sl-badge></sl-button>
    </div>
  ),
  "pictures-profile": () => (
    <div className="profile" style={column}>
      <sl-card>
        <img slot="image" src={picture(0)} alt="" />
        <strong>Allotment twelve</strong>
        <p>Beans, leeks and one stubborn pear tree.</p>
        <div slot="footer"><sl-button variant="primary">Visit</sl-button></div>
      </sl-card>
      <div className="members"><sl-avatar image={picture(1)} /><sl-avatar image={picture(2)} shape="rounded" /></div>
    </div>
  ),
};

stage({
  scenes,
  extras: [
    (text) => <sl-badge variant="danger">{text}</sl-badge>,
    (text) => <sl-button size="small">{text}</sl-button>,
    (text) => <sl-tag>{text}</sl-tag>,
    (text) => <small>{text}</small>,
    () => <sl-divider />,
  ],
});
