import { mount } from 'svelte';
import App from './shell/App.svelte';
import './theme.css';

mount(App, { target: document.body });
