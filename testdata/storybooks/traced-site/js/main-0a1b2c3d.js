const { colour } = await import(`./${"late"}.js`);
document.querySelector("div").style.background = colour;
