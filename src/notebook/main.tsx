import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/source-serif-4/index.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App';
import { chooseBackend, useCompute } from './stores/compute';
import { startRouting } from './stores/route';
import './styles/tokens.css';
import './styles/shell.css';
import './styles/controls.css';
import './styles/analyse.css';
import './styles/notebook.css';
import './styles/lifecycle.css';
import './styles/figures.css';
import './styles/pool.css';
import './styles/models.css';
import './styles/compare.css';
import './styles/paper.css';

void chooseBackend(useCompute.getState().choice);
startRouting();
// A notebook that is saved as a web page has the same class, and so the same rules.
for (const event of ['beforeprint', 'afterprint'])
  addEventListener(event, () => document.documentElement.classList.toggle('on-paper', event === 'beforeprint'));

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
